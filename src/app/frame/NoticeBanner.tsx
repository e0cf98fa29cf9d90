import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { dismissNotice, useNotices } from '../../store/overlays.ts';
import { Button } from '../../ui/Button.tsx';

/** The oldest notice that has not been dismissed. */
export function NoticeBanner(): ReactNode {
  const [notice] = useNotices();
  if (!notice) return null;

  const dismiss = (): void => dismissNotice(notice);

  return (
    <div
      data-notice
      className="mx-2 flex items-center gap-3 border-rule border-t py-1 sm:mr-1 sm:ml-8"
    >
      <p role="alert" className="wrap-anywhere min-w-0 flex-1">
        {notice.text}{' '}
        {notice.route && (
          <Link to={notice.route} className="link" onClick={dismiss}>
            Open it
          </Link>
        )}
      </p>
      <Button small tone="quiet" onClick={dismiss}>
        Dismiss
      </Button>
    </div>
  );
}
