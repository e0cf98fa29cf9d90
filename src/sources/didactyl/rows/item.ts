import { type Item, keyOf, type Place } from '../../../model/item.ts';

export function item(id: string): Item {
  return { key: keyOf('didactyl', id), id, source: 'didactyl' };
}

export function threadPlace(rootId: string, noteId?: string): Place {
  return {
    label: 'Open the thread',
    route: `/threads/${rootId}${noteId ? `?note=${noteId}` : ''}`,
  };
}
