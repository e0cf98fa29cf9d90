import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { exportRecording, type Travel } from '../../store/travel.ts';
import { Confirm } from '../../ui/Dialog.tsx';
import { download, fileStamp } from '../../ui/download.ts';
import { TextField } from '../../ui/fields.tsx';
import { formatDateTime } from '../../ui/format.ts';

const TIME = { type: 'datetime-local', step: 1 };

interface SaveRecordingProps {
  travel: Travel;
  onClose: () => void;
}

export function SaveRecording({ travel: { span }, onClose }: SaveRecordingProps): ReactNode {
  const [fromText, setFrom] = useState(fieldValue(span.from));
  const [toText, setTo] = useState(fieldValue(span.to));

  // The fields hold whole seconds, and the last one is included.
  const from = Date.parse(fromText);
  const to = Math.min(span.to, Date.parse(toText) + 999);

  const save = useMutation({
    mutationFn: async (): Promise<void> => {
      const recording = await exportRecording(from, to);
      if (recording) download(`swarmdeck-recording-${fileStamp(from)}.jsonl`, recording);
    },
    onSuccess: onClose,
  });

  return (
    <Confirm
      title="Export a recording"
      action="Save"
      offBecause={
        !(Math.max(from, span.from) <= to) &&
        'Choose a span within the journal that starts before it ends.'
      }
      error={save.error?.message}
      onConfirm={() => save.mutate()}
      onClose={onClose}
    >
      <div className="flex flex-wrap gap-3">
        <TextField
          {...TIME}
          label="From"
          value={fromText}
          onChange={({ target }) => setFrom(target.value)}
        />
        <TextField
          {...TIME}
          label="To"
          value={toText}
          onChange={({ target }) => setTo(target.value)}
        />
      </div>
      <p className="text-muted">
        The file holds this span’s events. From before it, it holds only what goes on in it: agents,
        unfinished tasks, open requests and the threads that are written to. Secrets that Swarmdeck
        recognises are masked. Drop it on any Swarmdeck to study it.
      </p>
    </Confirm>
  );
}

function fieldValue(at: number): string {
  return formatDateTime(at).replace(' ', 'T');
}
