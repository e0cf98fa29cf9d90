import type { FastifyReply, FastifyRequest } from 'fastify';

/** The server's own answer to a request that it will not or cannot serve. */
export interface HttpError {
  status: number;
  error: string;
}

export const NOT_FOUND: HttpError = { status: 404, error: 'Swarmdeck serves no such route.' };

export const READ_ONLY: HttpError = {
  status: 403,
  error: 'This console is read-only: nothing can be sent or changed through it.',
};

export function refuse(reply: FastifyReply, { status, error }: HttpError): FastifyReply {
  return reply.code(status).send(wantsHtml(reply.request) ? error : { error });
}

/** Whether a person has opened this address in a browser. */
export function wantsHtml({ headers }: FastifyRequest): boolean {
  return headers.accept?.includes('text/html') ?? false;
}
