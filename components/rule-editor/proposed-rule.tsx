import { CodeBlock } from '#components/ui/code-block.tsx';
import { Disclosure } from '#components/ui/disclosure.tsx';
import { Notice } from '#components/ui/notice.tsx';
import { InlineMarkdown } from '#components/ui/inline-markdown.tsx';
import type { GenerateRuleResponse } from '#lib/services/rules/generate-rule.ts';
import { BottomPanelColumn } from './bottom-panel.tsx';
import { FieldName } from './field-list.tsx';
import { FleetImpact } from './fleet-impact.tsx';
import { OutcomeReport } from './outcome-report.tsx';
import { RootCauseFix } from './root-cause-fix.tsx';

interface Props {
  response: GenerateRuleResponse | undefined;
  /** False while `response` belongs to previous options. */
  isCurrent: boolean;
  error: Error | null;
  showImpact?: boolean;
}

/** Two columns: the generated rule and its simulated outcome. */
export function ProposedRule({ response, isCurrent, error, showImpact }: Props) {
  if (!response) {
    return (
      <BottomPanelColumn label="Rule" isBusy={!error}>
        {error ? <Notice severity="error">{error.message}</Notice> : <p className="text-muted">Generating the rule…</p>}
      </BottomPanelColumn>
    );
  }
  const { snippet, rejectedFields, warnings, outcome, rootFix, added } = response;
  return (
    <>
      <BottomPanelColumn label="Rule" isBusy={!isCurrent}>
        {error && <Notice severity="error">{error.message}</Notice>}
        {rejectedFields.total > 0 && <RejectedFields rejectedFields={rejectedFields} hasRule={Boolean(snippet)} />}
        {snippet && (
          <div inert={!isCurrent} className={`space-y-2 transition-opacity ${isCurrent ? '' : 'opacity-50 delay-200'}`}>
            <CodeBlock {...snippet} />
            {snippet.notes.map((note) => (
              <p key={note} className="text-muted">
                <InlineMarkdown text={note} />
              </p>
            ))}
          </div>
        )}
        {!snippet && rejectedFields.total === 0 && <p>The selected fields need no new rule.</p>}
      </BottomPanelColumn>
      <BottomPanelColumn label="Outcome" isBusy={!isCurrent}>
        {rootFix && (
          <Disclosure key={Number(!snippet)} summary={`Fix the root cause: ${rootFix.title}`} initiallyOpen={!snippet}>
            <RootCauseFix fix={rootFix} />
          </Disclosure>
        )}
        {snippet && (
          <OutcomeReport outcome={outcome}>
            {showImpact && isCurrent && <FleetImpact addedRules={added} />}
          </OutcomeReport>
        )}
        {warnings.length > 0 && (
          <Notice severity="warning">
            <ul className="space-y-1">
              {warnings.map((warning) => (
                <li key={warning}>
                  <InlineMarkdown text={warning} />
                </li>
              ))}
            </ul>
          </Notice>
        )}
      </BottomPanelColumn>
    </>
  );
}

function RejectedFields({
  rejectedFields: { first, total },
  hasRule,
}: Pick<GenerateRuleResponse, 'rejectedFields'> & { hasRule: boolean }) {
  return (
    <Notice severity="warning" title={hasRule ? 'Excluded from the rule' : 'No ignore rule applies'}>
      <ul className="space-y-1">
        {first.map((field, index) => (
          <li key={index}>
            <FieldName field={field} />
            <p>
              {field.reason} {field.instead && `Instead: ${field.instead}.`}
            </p>
          </li>
        ))}
        {total > first.length && <li>and {total - first.length} more</li>}
      </ul>
    </Notice>
  );
}
