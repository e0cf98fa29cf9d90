import { LIMITS } from '../../../chio/intake/limits.ts';
import { isSystemFile } from '../../../chio/intake/systemFiles.ts';
import type { Dropped } from './takeDrop.ts';

export interface PickedFile {
  path: string;
  file: Blob;
}

export function pickedFiles(files: Iterable<File>): PickedFile[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Lists dropped folders. It stops just past the limit on files, which intake then reports. */
export async function droppedFiles(
  dropped: Dropped[],
  onProgress: (count: number) => void = () => {},
): Promise<PickedFile[]> {
  const files = pickedFiles(dropped.filter((item) => item instanceof File));
  const folders = dropped.filter(isFolder);

  for (const folder of folders) {
    const reader = folder.createReader();

    for (let batch = await nextBatch(reader); batch.length > 0; batch = await nextBatch(reader)) {
      const entries = batch.filter((entry) => !isSystemFile(entry.name));
      folders.push(...entries.filter(isFolder));
      files.push(...(await Promise.all(entries.filter(isFile).map(fileOf))));

      onProgress(files.length);
      if (files.length > LIMITS.files) return files;
    }
  }

  return files;
}

function isFolder(item: Dropped): item is FileSystemDirectoryEntry {
  return 'isDirectory' in item && item.isDirectory;
}

function isFile(entry: FileSystemEntry): entry is FileSystemFileEntry {
  return entry.isFile;
}

function nextBatch(reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> {
  return new Promise((resolve, reject) => reader.readEntries(resolve, reject));
}

async function fileOf(entry: FileSystemFileEntry): Promise<PickedFile> {
  const file = await new Promise<File>((resolve, reject) => entry.file(resolve, reject));
  return { path: entry.fullPath.slice(1), file };
}
