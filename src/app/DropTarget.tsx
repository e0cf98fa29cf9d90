import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'wouter';
import { openDroppedBundle } from '../features/proofs/index.ts';
import { reportFailure } from '../store/overlays.ts';
import { openRecording } from '../store/travel.ts';

const RECORDING_NAME = /\.(jsonl|ndjson)$/i;

/** Takes a recording or a proof bundle dropped anywhere, unless a part of the page took it first. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);
  const [, navigate] = useLocation();

  const open = useEffectEvent((dropped: DataTransfer): void => {
    const [file, ...others] = dropped.files;

    if (file && others.length === 0 && RECORDING_NAME.test(file.name)) {
      reportFailure('Open a recording', openRecording(file));
    } else {
      reportFailure('Open a proof bundle', openDroppedBundle(dropped));
      navigate('/proofs');
    }
  });

  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal };

    function over(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;

      setHovering(!event.defaultPrevented);
      event.preventDefault();
    }

    function drop(event: DragEvent): void {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;

      event.preventDefault();
      open(event.dataTransfer);
    }

    addEventListener('dragover', over, options);
    addEventListener('drop', drop, options);
    addEventListener('drop', () => setHovering(false), { ...options, capture: true });
    addEventListener('dragleave', (event) => event.relatedTarget ?? setHovering(false), options);

    return () => stop.abort();
  }, []);

  if (!hovering) return null;

  return (
    <div className="pointer-events-none fixed inset-0 z-50 flex items-start justify-center border-4 border-text">
      <p className="lcars bg-text px-6 py-2 text-ground">Drop a proof bundle or a recording</p>
    </div>
  );
}
