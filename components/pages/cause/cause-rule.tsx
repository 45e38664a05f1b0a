import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { parseAsStringLiteral, useQueryStates } from 'nuqs';
import { createRefetchInterval } from '#lib/api/polling.ts';
import { useAppApi } from '#components/ui/app-api-context.ts';
import { FleetImpact, OnDemandImpact } from '#components/rule-editor/fleet-impact.tsx';
import { ProposedRule } from '#components/rule-editor/proposed-rule.tsx';
import { RuleControls } from '#components/rule-editor/rule-controls.tsx';
import { INITIAL_RULE_STATE } from '#components/rule-editor/rule-source.ts';
import { formatCount } from '#lib/utils/format.ts';
import { RULE_FORMATS } from '#lib/rules/formats/format.ts';
import { RULE_METHODS, RULE_SCOPES } from '#lib/rules/types.ts';
import type { CauseVariant } from '#lib/api/responses/cause.ts';

const RULE_PARAMS = {
  scope: parseAsStringLiteral(RULE_SCOPES),
  method: parseAsStringLiteral(RULE_METHODS).withDefault('auto'),
  format: parseAsStringLiteral(RULE_FORMATS),
};
/** Computing a rule's impact reads every app, so a larger fleet requires a click. */
const MAX_APPS_FOR_AUTOMATIC_IMPACT = 200;

function explainScope({ scope, applicationSet, appCount }: CauseVariant): string {
  if (applicationSet)
    return `The ApplicationSet ${applicationSet} generates ${appCount === 1 ? 'this app' : `the ${formatCount(appCount, 'app')} with this cause`}, so the rule belongs in its template.`;
  if (scope === 'fleet') return `${formatCount(appCount, 'app')} have this cause, so the rule goes in argocd-cm.`;
  return appCount > 1
    ? 'Few apps have this cause, so a rule in each app is safer than a rule in argocd-cm.'
    : 'Only this app has this cause, so the rule belongs in the app.';
}

export function CauseRule({ cause, variant, fleetSize }: { cause: string; variant: CauseVariant; fleetSize: number }) {
  const api = useAppApi();
  const [params, setParams] = useQueryStates(RULE_PARAMS, { history: 'push' });
  const state = { ...INITIAL_RULE_STATE, ...params, scope: params.scope ?? variant.scope };
  const options = { fields: variant.findingIds, scope: state.scope, method: state.method, format: state.format };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['cause-rule', variant.exampleApp, options],
    queryFn: () => api.generateRule(variant.exampleApp, options),
    placeholderData: keepPreviousData,
    refetchInterval: createRefetchInterval(30_000),
  });

  const Impact = fleetSize <= MAX_APPS_FOR_AUTOMATIC_IMPACT ? FleetImpact : OnDemandImpact;
  return (
    <div className="-mx-3 space-y-3 border-t px-3 pt-3">
      <h3 className="font-semibold">Alternative: add an ignore rule</h3>
      {state.scope === variant.scope && <p className="text-muted">{explainScope(variant)}</p>}
      <div className="flex flex-wrap gap-x-3 gap-y-2">
        <RuleControls state={state} response={data} onChange={(change) => void setParams(change)} />
      </div>
      {/* The impact precedes the rule, so that the user sees hidden changes before copying it. */}
      {state.scope === 'fleet' && data?.snippet && !isPlaceholderData && (
        <Impact addedRules={data.added} cause={cause} />
      )}
      <div className="-mx-3">
        <ProposedRule response={data && { ...data, rootFix: undefined }} isCurrent={!isPlaceholderData} error={error} />
      </div>
    </div>
  );
}
