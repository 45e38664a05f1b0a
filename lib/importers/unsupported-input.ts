import { getLineNumber } from '#lib/utils/lines.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import { InputError } from '#lib/yaml/input-error.ts';

const ARGOCD_COMMANDS =
  'argocd app manifests APP --source live > live.yaml; argocd app manifests APP --source git > desired.yaml';
const KUBECTL_COMMAND = 'kubectl get KIND NAME -o yaml --show-managed-fields';

/** `argocd app diff` prints a header for each resource, then the normal format of diff(1). */
const ARGOCD_DIFF =
  /^[ \t>]*===== \S*\/\S+ \S+ ======|^[ \t]*\d+(,\d+)?[acd]\d+(,\d+)?[ \t]*\n[ \t]*[<>]|^[ \t]*< .*\n[ \t]*---[ \t]*\n[ \t]*> /m;
const UNIFIED_DIFF = /^[ \t>]*(diff -u |diff --git |@@ -\d+(,\d+)? \+\d+)|^[ \t]*--- \S.*\n[ \t]*\+\+\+ \S/m;
/** `kubectl diff` names its temporary files `[GROUP.]VERSION.Kind.NAMESPACE.NAME`. */
const KUBECTL_DIFF_FILE = /LIVE-\d+[/\\](?:[a-z\d.-]+\.)?v\d\w*\.([A-Z]\w*)\.([a-z\d-]*)\.([\w.:-]+)/;
/** Changed lines without any header. A YAML list item has one space after its dash, and no line starts with a plus. */
const DIFF_FRAGMENT = /^(?:\+ +(?:- )?[\w./-]+:(?: |$)|[<>] {2,}(?:- )?[\w./-]+: .*\n(?:---|<))/m;

/** `helm diff` prints a header for each resource. */
const HELM_DIFF = /^[ \t>]*\S*, \S+, \w+ \(\S*\) has (changed|been added|been removed):/m;
/** A manifest that was copied together with an editor's line numbers. */
const NUMBERED_LINE = /^[ \t]*\d+[ \t:|│]+(apiVersion|kind): /m;

const COMMAND_OUTPUT_MESSAGES: [RegExp, string][] = [
  [
    /^\s*Name: {2,}\S+ *\n\s*Project: {2,}/m,
    `The input is the output of \`argocd app get\`. Compare these two files instead: ${ARGOCD_COMMANDS}`,
  ],
  [
    NUMBERED_LINE,
    `Each line of the input starts with a line number. Pass the original file, or use: ${KUBECTL_COMMAND}`,
  ],
  [
    /^\s*Name: {2,}\S+ *\n\s*(Namespace|Labels): {2,}/m,
    `The input is the output of \`kubectl describe\`. Use: ${KUBECTL_COMMAND}`,
  ],
  [
    /^(?:resource|module|provider) "[\w-]+"[^\n]*\{/m,
    'The input is a Terraform configuration, not a plan. Use: terraform plan -out=tfplan && terraform show -json tfplan',
  ],
  [/^\s*(NAMESPACE +)?NAME {2,}[A-Z]/m, `The input is a table of resources. Use: ${KUBECTL_COMMAND}`],
  [
    /^\s*(Error from server|error:|Error:|FATA\[)/m,
    'The input is an error message, not manifests. Run the command again, and save its output once it succeeds.',
  ],
];

/** A key that must have nested keys, followed by a line that is not indented. */
const UNINDENTED_BLOCK =
  /^([ \t]*)(?:metadata:[ \t]*\n\1(?:name|namespace|labels|annotations|creationTimestamp|generateName)|spec:[ \t]*\n\1(?!(?:status|apiVersion|kind|metadata):)[a-z]\w*):/m;

const JOINED_LINES = /(?:^|\s)apiVersion: [\w./-]+ +\w+: /;

/** Returns the error message for `text` if it is a diff, which has neither field paths nor field managers. */
export function findDiffMessage(text: string): string | undefined {
  if (ARGOCD_DIFF.test(text)) {
    return `The input is the output of \`argocd app diff\`, which has no field paths or field managers. Compare these two files instead: ${ARGOCD_COMMANDS}`;
  }
  if (HELM_DIFF.test(text)) {
    return 'The input is the output of `helm diff`, which has no field paths. Compare these two files instead: helm get manifest RELEASE > old.yaml; helm template RELEASE CHART -f values.yaml > new.yaml';
  }
  if (!UNIFIED_DIFF.test(text) && !DIFF_FRAGMENT.test(text)) return undefined;
  const [, kind, namespace, name = ''] = KUBECTL_DIFF_FILE.exec(text) ?? [];
  const command = kind
    ? formatShellCommand(
        'kubectl',
        'get',
        kind,
        name,
        ...(namespace ? ['-n', namespace] : []),
        '-o',
        'yaml',
        '--show-managed-fields',
      )
    : KUBECTL_COMMAND;
  return `The input is a diff${kind ? ' from' : ', such as that of'} \`kubectl diff\`, which has no field paths or field managers. Compare your manifests with the output of: ${command}`;
}

/** Returns the error message for `text` if it starts a Helm release, whose manifests follow its status and values. */
export function findHelmReleaseMessage(text: string): string | undefined {
  if (!/^[ \t]*NAME: \S+\s+LAST DEPLOYED: /m.test(text)) return undefined;
  return 'The input is a Helm release, as `helm get all` and `--dry-run` print it. Use the output of `helm get manifest RELEASE` or `helm template RELEASE CHART`.';
}

/** Returns the error message for `text` if it is command output other than manifests. */
export function findCommandOutputMessage(text: string): string | undefined {
  return COMMAND_OUTPUT_MESSAGES.find(([pattern]) => pattern.test(text))?.[1];
}

/** Throws an `InputError` if the first manifest in `text` lost its indentation. It might still parse, as other data. */
export function assertIndented(text: string): void {
  if (JOINED_LINES.test(text) && !text.trim().includes('\n')) {
    throw new InputError('The YAML has lost its line breaks. Pass the original file, or copy it from a code block.', 1);
  }
  const match = UNINDENTED_BLOCK.exec(text);
  // A manifest inside a block scalar is indented further than the first `apiVersion`.
  if (!match || match[1] !== /^([ \t]*)(?:apiVersion|kind|metadata):/m.exec(text)?.[1]) return;
  throw new InputError(
    `The YAML has lost its indentation, so its nesting is unknown. Pass the original file, copy it from a code block, or use: ${KUBECTL_COMMAND}`,
    getLineNumber(text, match.index) + 1,
  );
}
