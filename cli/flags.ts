import { InvalidArgumentError, Option } from 'commander';
import { VERDICTS, type Verdict } from '#lib/model/verdict.ts';
import type { ContextFlags } from '#lib/clients/login/find-contexts.ts';
import { GROUP_DIMENSIONS, parseGroupKey } from '#lib/report/fleet/group-apps.ts';
import { parseGoBoolean } from '#lib/utils/go-boolean.ts';

/** The flags that every command accepts. */
export interface SharedFlags extends ContextFlags {
  demo?: boolean;
  json?: boolean;
  showSecrets?: boolean;
}

export interface FilterFlags {
  project?: string[];
  selector?: string;
}

export const TRIAGE_FORMATS = ['text', 'markdown', 'csv', 'prometheus', 'accept'] as const;
export type TriageFormat = (typeof TRIAGE_FORMATS)[number];

const appendValue = (value: string, previous: string[] = []) => [...previous, value];

export function createNumberRangeParser(min: number, max: number) {
  return (text: string): number => {
    if (/^\d+(\.\d+)?$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${min} to ${max}.`);
  };
}

// Accepted because scripts and aliases for `argocd` pass them. `findConnection` rejects those that are not supported.
const HIDDEN_FLAGS = [
  '--grpc-web',
  '--core',
  '--port-forward',
  '--port-forward-namespace <name>',
  '--http-retry-max <count>',
  '--kube-context <name>',
  '--logformat <format>',
  '--loglevel <level>',
  '--prompts-enabled',
  '--redis-compress <type>',
  ...['controller', 'redis', 'redis-haproxy', 'repo-server', 'server'].map((part) => `--${part}-name <name>`),
];

export const CONNECTION_OPTIONS = [
  new Option('--server <host[:port]>', 'Argo CD server (default: ARGOCD_SERVER, or the argocd login)'),
  new Option('--auth-token <token>', 'token (default: ARGOCD_AUTH_TOKEN, or the argocd login)'),
  new Option('--argocd-context <name>', 'context in the argocd login file; repeatable for triage and serve').argParser(
    appendValue,
  ),
  new Option('--all-contexts', 'every context in the argocd login file, for triage and serve'),
  new Option('--config <file>', 'argocd login file'),
  new Option('--plaintext', 'use HTTP'),
  new Option('--insecure', "do not verify the server's certificate"),
  new Option('--server-crt <file>', 'CA certificate to trust, or the server certificate to pin'),
  new Option('--client-crt <file>', 'client certificate'),
  new Option('--client-crt-key <file>', "client certificate's key"),
  new Option('-H, --header <header>', 'extra "Name: value" header; repeatable').argParser(appendValue),
  new Option('--grpc-web-root-path <path>', 'path that Argo CD is served under'),
  new Option('--timeout <seconds>', 'timeout for each request (default: 30)').argParser(
    createNumberRangeParser(0.1, 3600),
  ),
  new Option('--demo', 'use the built-in recordings, not a server'),
  ...HIDDEN_FLAGS.map((flags) => new Option(flags).hideHelp()),
];

const BOOLEAN_FLAGS = CONNECTION_OPTIONS.filter((option) => option.isBoolean()).map((option) => option.name());

/** The targets of `normalizeBooleanFlags`. They must be added after `CONNECTION_OPTIONS`, or they default to true. */
export const NEGATED_OPTIONS = BOOLEAN_FLAGS.map((name) => new Option(`--no-${name}`).hideHelp());

/** Rewrites `--insecure=true` and `--insecure=false`, which `argocd` accepts, to the forms that Commander accepts. */
export function normalizeBooleanFlags(argv: string[]): string[] {
  return argv.map((argument) => {
    const [, name = '', text = ''] = /^--([\w-]+)=(.*)$/.exec(argument) ?? [];
    if (!BOOLEAN_FLAGS.includes(name)) return argument;
    const value = parseGoBoolean(text);
    if (value === undefined) throw new Error(`The value of --${name} must be true or false.`);
    return `--${value ? '' : 'no-'}${name}`;
  });
}

export const createProjectOption = () =>
  new Option('-p, --project <name>', 'only this project; repeatable').argParser(appendValue);

export const createSelectorOption = () =>
  new Option('-l, --selector <labels>', 'only apps with these labels, as team=shop');

export const createRepoOption = (description: string) =>
  new Option('--repo <directory>', description).argParser(appendValue);

export const createAcceptOption = () =>
  new Option('--accept <file>', 'YAML file of known findings that are accepted until a date');

export const createGroupByOption = () =>
  new Option('--group-by <key>', `count the apps by ${GROUP_DIMENSIONS.join(', ')} or label:KEY`).argParser((text) => {
    const key = parseGroupKey(text);
    if (key) return key;
    throw new InvalidArgumentError(`Expected ${GROUP_DIMENSIONS.join(', ')} or label:KEY, as in label:team.`);
  });

export const createFailOnOption = () =>
  new Option('--fail-on <verdicts>', `exit 1 on any of ${VERDICTS.join(', ')}; or none`)
    .default(['drift', 'defect', 'unknown'], 'drift,defect,unknown')
    .argParser((text): Verdict[] => {
      const names = text === 'none' ? [] : text.split(',').map((name) => name.trim());
      const verdicts = VERDICTS.filter((verdict) => names.includes(verdict));
      if (verdicts.length === new Set(names).size) return verdicts;
      throw new InvalidArgumentError(`Expected a comma-separated list of ${VERDICTS.join(', ')}, or none.`);
    });
