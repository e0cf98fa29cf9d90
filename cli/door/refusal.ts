import type { FastifyReply } from 'fastify';

/** The server's own answer to a request that it will not or cannot serve. */
export interface Refusal {
  status: number;
  error: string;
}

export const NOT_FOUND: Refusal = { status: 404, error: 'Swarmdeck serves no such route.' };

export const READ_ONLY: Refusal = {
  status: 403,
  error: 'This console is read-only: nothing can be sent or changed through it.',
};

export function refuse(reply: FastifyReply, { status, error }: Refusal): FastifyReply {
  const isPerson = reply.request.headers.accept?.includes('text/html');
  return reply.code(status).send(isPerson ? error : { error });
}
