import { createContext, lazy, Suspense, use } from 'react';
import { Disclosure } from '#components/ui/disclosure.tsx';
import type { Finding } from '#lib/model/finding.ts';
import type { AcceptTarget } from './accept-entry-form.tsx';

// Nothing else on the app page needs the YAML library.
const AcceptEntryForm = lazy(async () => ({ default: (await import('./accept-entry-form.tsx')).AcceptEntryForm }));

/** The app whose findings can be accepted. Undefined for a snapshot and for files. */
export const AcceptTargetContext = createContext<AcceptTarget | undefined>(undefined);

export function AcceptanceNote({ finding: { acceptance } }: { finding: Finding }) {
  if (!acceptance) return null;
  return (
    <p className="w-fit max-w-[110ch] rounded bg-ok-soft px-2 py-0.5">
      <strong className="font-semibold text-ok">Accepted until {acceptance.expires}:</strong> {acceptance.reason}
    </p>
  );
}

/** Offers the accept entry of a finding that can fire an alert. */
export function AcceptFinding({ finding: { id, verdict, urgent, acceptance } }: { finding: Finding }) {
  const target = use(AcceptTargetContext);
  if (!target || acceptance || (verdict === 'noise' && !urgent)) return null;
  return (
    <Disclosure summary="Accept until a date">
      <Suspense>
        <AcceptEntryForm findingId={id} {...target} />
      </Suspense>
    </Disclosure>
  );
}
