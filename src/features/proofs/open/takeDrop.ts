export type Dropped = File | FileSystemEntry;

/** A browser empties a drop as soon as its event returns, so this must not wait for anything. */
export function takeDrop({ items }: DataTransfer): Dropped[] {
  return [...items].flatMap((item): Dropped | [] => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? entry : (item.getAsFile() ?? []);
  });
}
