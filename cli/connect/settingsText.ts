import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type Handler, isOurCommand } from './handlers.ts';
import { append, remove, replace } from './jsonText.ts';

/** Its message says what is wrong with a settings file, as the end of a sentence. */
export class UnreadableSettings extends Error {}

export interface OurHook {
  event: string;
  command: string;
  node: Node;
}

/** Ours are changed where they stand, since Codex knows a trusted hook by its position. */
export function withHooks(settings: string, wanted: Record<string, Handler>): string {
  let text = withoutHooks(
    settings.trim() === '' ? '{}\n' : settings,
    (hook, all) =>
      !(hook.event in wanted) || all.find(({ event }) => event === hook.event) !== hook,
  );

  for (const [event, handler] of Object.entries(wanted)) text = withHook(text, event, handler);
  return text;
}

/** A list or an object that held nothing else goes too. */
export function withoutHooks(
  settings: string,
  isUnwanted: (hook: OurHook, all: OurHook[]) => boolean = () => true,
): string {
  const all = ourHooks(settings);
  const hook = all.find((each) => isUnwanted(each, all));
  if (hook === undefined) return settings;

  const node = outermostOf(hook.node);
  return withoutHooks(remove(settings, node, node.parent ?? node), isUnwanted);
}

/** A handler, or the group, the event or the `hooks` of which it is the last. */
function outermostOf(node: Node): Node {
  const property = node.parent?.parent;
  if (property === undefined || node.parent?.children?.length !== 1) return node;

  const group = property.parent?.parent?.type === 'array' ? property.parent : undefined;
  return outermostOf(group ?? property);
}

export function ourHooks(settings: string): OurHook[] {
  if (settings.trim() === '') return [];

  return (hooksIn(parse(settings))?.children ?? []).flatMap(({ children: [name, groups] = [] }) =>
    (groups?.children ?? [])
      .flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? [])
      .map((node) => ({
        event: String(name?.value),
        command: String(findNodeAtLocation(node, ['command'])?.value),
        node,
      }))
      .filter(({ command }) => isOurCommand(command)),
  );
}

function withHook(text: string, event: string, handler: Handler): string {
  const present = ourHooks(text).find((hook) => hook.event === event)?.node;

  if (present) {
    const held: unknown = JSON.parse(text.slice(present.offset, present.offset + present.length));
    return isDeepStrictEqual(held, handler) ? text : replace(text, present, handler);
  }

  const root = parse(text);
  const hooks = hooksIn(root);
  const groups = hooks && findNodeAtLocation(hooks, [event]);
  const group = { hooks: [handler] };

  if (hooks === undefined) return append(text, root, { [event]: [group] }, 'hooks');
  if (groups === undefined) return append(text, hooks, [group], event);
  if (groups.type !== 'array') throw new UnreadableSettings(`its "${event}" is not a list`);

  return append(text, groups, group);
}

function hooksIn(root: Node): Node | undefined {
  const hooks = findNodeAtLocation(root, ['hooks']);
  if (hooks && hooks.type !== 'object')
    throw new UnreadableSettings('its "hooks" is not an object');

  // The tools would read the second, and we the first.
  for (const object of [root, hooks]) {
    const names = object?.children?.map(({ children }) => String(children?.[0]?.value)) ?? [];
    const repeated = names.find(
      (name, index) => names.indexOf(name) !== index && (object === hooks || name === 'hooks'),
    );

    if (repeated !== undefined) throw new UnreadableSettings(`it has "${repeated}" twice`);
  }

  return hooks;
}

/** Strict JSON, as both tools read it. A blank in place of a byte order mark keeps the offsets. */
function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { disallowComments: true });
  const [first] = errors;

  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');

    throw new UnreadableSettings(`it is not valid JSON (${fault.toLowerCase()} in line ${line})`);
  }

  if (root?.type !== 'object') throw new UnreadableSettings('it does not hold a JSON object');
  return root;
}
