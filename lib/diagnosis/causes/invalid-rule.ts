import type { Cause } from '../cause.ts';
import { buildSyncsiftSnippet } from '../messages/commands.ts';

export const invalidRule: Cause = {
  id: 'invalid-rule',
  verdict: 'defect',
  title: 'Invalid ignore rule',
  headline: 'An ignore rule does not compile',
  explanation:
    'A jq expression that does not compile fails the whole comparison, even if its rule matches no resource.',
  detectionSummary: 'A ComparisonError reports that the diff normalizer could not be created.',
  fixSummary: 'Correct or remove the expression. `syncsift doctor` identifies it.',
  example: `app:
  ignoreDifferences: [{ kind: Service, jqPathExpressions: ['.spec.ports['] }]
conditions:
  ComparisonError: 'Failed to compare desired state to live state: failed to create diff normalizer: unexpected EOF'`,
  detectFailure({ message }, context) {
    if (!/failed to create diff normalizer/.test(message)) return undefined;
    const hasAppExpressions = context.app?.ignoreDifferences.some(({ jqPathExpressions }) => jqPathExpressions?.length);
    const location = hasAppExpressions ? "this app's ignoreDifferences or in argocd-cm" : 'argocd-cm';
    return {
      label: 'invalid rule',
      evidence: `A jq expression in ${location} does not compile, so the sync status is Unknown.`,
      fixes: [
        {
          title: 'Correct or remove the expression',
          steps: ['The Rules page and the command below identify the expression.'],
          snippets: [buildSyncsiftSnippet(context, 'Audit the rules', 'doctor')],
        },
      ],
    };
  },
};
