import type { AppId } from '#lib/model/application.ts';
import { createAuthenticatedRoute } from '#lib/server/http/route.ts';
import { createRequestJq } from '#lib/server/http/request-jq.ts';
import { buildAuditView } from '#lib/report/audit-view.ts';
import { loadApplicationSet } from '#lib/server/views/application-set.ts';
import { auditOwnRules } from '#lib/services/rules/audit-rules.ts';

export const GET = createAuthenticatedRoute<AppId>(async ({ request, session, params }) => {
  const { observation } = await session.loadApp(params);
  const createJq = () => createRequestJq(request.signal);
  const audits = await auditOwnRules(observation, createJq, () => loadApplicationSet(session, observation));
  return audits.map(buildAuditView);
});
