import { type Fields, fields, stringifyJson } from '../../../src/protocol/json.ts';

/** A command as a ValkyrAI server hands it over. The real agent bridge takes no other form. */
export function deliveryOf(commandId: string, targetInstanceId: string, message: Fields): string {
  const command = { ...message, action: fields(message.payload).action };
  const trace = { traceId: commandId };

  return JSON.stringify({
    type: 'agent',
    payload: stringifyJson({ commandId, targetInstanceId, trace, command }),
  });
}
