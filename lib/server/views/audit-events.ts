import type { AuditEvent } from '#lib/api/responses/rules.ts';
import { canEveryAppHaveRules, OVERRIDES_HIDDEN_MESSAGE } from '#lib/diff/ignore/resource-overrides.ts';
import { getAppKey } from '#lib/model/application.ts';
import { buildAuditView } from '#lib/report/audit-view.ts';
import type { RuleAudit } from '#lib/rules/audit/problem.ts';
import { auditRules } from '#lib/services/rules/audit-rules.ts';
import { createEventStreamResponse } from '../http/event-stream.ts';
import { createRequestJq } from '../http/request-jq.ts';
import { createSessionScanner } from '../session/session-scanner.ts';
import type { UserSession } from '../session/user-session.ts';

/** Above this app count, system-level rules are evaluated against all apps only on request. */
const MAX_APPS_FOR_FULL_AUDIT = 300;

/** Streams the audit of each app's rules, followed by the audit of the system-level rules in argocd-cm. */
export async function streamAuditEvents(
  session: UserSession,
  includesAllApps: boolean,
  signal: AbortSignal,
): Promise<Response> {
  const [allApps, system] = await Promise.all([session.listAppsOrThrow(), session.client.getSystemSettings()]);
  const appsWithRules = allApps.filter(({ ignoreDifferences }) => ignoreDifferences.length > 0);
  const relevantApps = canEveryAppHaveRules(system) ? [...new Set([...appsWithRules, ...allApps])] : appsWithRules;
  const apps = includesAllApps || allApps.length <= MAX_APPS_FOR_FULL_AUDIT ? relevantApps : appsWithRules;

  const clustersByApp = new Map(apps.map((app) => [getAppKey(app), app.destination.cluster]));

  return createEventStreamResponse<AuditEvent>(async (emit) => {
    const progress = {
      completedCount: 0,
      total: apps.length,
      skippedCount: relevantApps.length - apps.length,
      evidenceWarning: system.areOverridesHidden ? OVERRIDES_HIDDEN_MESSAGE : undefined,
    };
    const emitAudits = (audits: RuleAudit[]) =>
      emit({
        ...progress,
        rules: audits.map((audit) => ({
          ...buildAuditView(audit),
          cluster: clustersByApp.get(`${audit.namespace}/${audit.app}`),
        })),
      });
    const scanApps = createSessionScanner(session, {
      apps,
      listedCount: allApps.length,
      signal,
      onAppRead({ app: { namespace, name }, errorMessage }) {
        progress.completedCount += 1;
        if (errorMessage !== undefined) emit({ ...progress, rules: [], failedApp: { namespace, name, errorMessage } });
      },
    });
    emitAudits([]);
    await auditRules(scanApps, { showSecrets: true, onAudits: emitAudits }, () => createRequestJq(signal));
  });
}
