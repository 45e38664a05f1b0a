import { getNestedString } from '#lib/json/json.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { Snippet } from '#lib/model/finding.ts';
import type { Observation } from '#lib/model/observation.ts';
import { formatShellCommand } from '#lib/utils/shell-quote.ts';
import type { DiagnosisContext } from '../diagnosis-context.ts';

/** Imported files do not name their app. */
const APP_PLACEHOLDER = 'APP';
const IN_CLUSTER_DESTINATIONS = ['in-cluster', 'https://kubernetes.default.svc'];

export function createShellSnippet(caption: string, ...lines: string[]): Snippet {
  return { language: 'shell', caption, text: lines.join('\n') };
}

/** Returns the kubectl arguments that select the resource, such as `deployment.apps/web -n shop`. */
export function getResourceArguments({ group, kind, namespace, name }: ResourceRef): string[] {
  const type = [kind.toLowerCase(), group].filter(Boolean).join('.');
  return [`${type}/${name}`, ...(namespace ? ['-n', namespace] : [])];
}

export function buildKubectlCommand(verb: string[], ref: ResourceRef, ...flags: string[]): string {
  return formatShellCommand('kubectl', ...verb, ...getResourceArguments(ref), ...flags);
}

/** Builds a kubectl command that only reads. It fails, and names the cluster, until `KUBE_CONTEXT` is set. */
export function buildKubectlReadSnippet(
  { observation }: DiagnosisContext,
  caption: string,
  ...args: string[]
): Snippet {
  const cluster = describeCluster(observation);
  const contextFlag = cluster ? ` --context "\${KUBE_CONTEXT:?set it to the context of ${cluster}}"` : '';
  return createShellSnippet(caption, formatShellCommand('kubectl', ...args) + contextFlag);
}

/**
 * Wraps a shell `command` that modifies the live object `ref`. The result runs it only if the object in the current
 * kubectl context has the observed UID, which no object in another cluster has.
 */
export function buildKubectlWriteSnippet(
  context: DiagnosisContext,
  caption: string,
  ref: ResourceRef,
  command: string,
): Snippet {
  const cluster = describeCluster(context.observation) ?? 'the cluster that the live object was read from';
  const uid = getNestedString(context.findResource(ref)?.live, 'metadata', 'uid');
  const uidCommand = `${buildKubectlCommand(['get'], ref)} -o jsonpath='{.metadata.uid}'`;
  const condition = uid
    ? `[ "$(${uidCommand})" = ${formatShellCommand(uid)} ]`
    : `[ "$(kubectl config current-context)" = "\${KUBE_CONTEXT:?set it to the context of ${cluster}}" ]`;
  return createShellSnippet(
    caption,
    `if ${condition}; then`,
    command.replace(/^/gm, '  '),
    'else',
    `  echo 'Nothing was changed: the current kubectl context is not ${cluster}, or the object was replaced.' >&2; false`,
    'fi',
  );
}

/** Builds an `argocd app <verb>` command for the observed app, with the flags that select its Argo CD server. */
export function buildArgocdCommand({ app, system }: Observation, verb: string, ...flags: string[]): string {
  const qualifiedName = app?.namespace ? `${app.namespace}/${app.name}` : (app?.name ?? APP_PLACEHOLDER);
  return formatShellCommand('argocd', 'app', verb, qualifiedName, ...flags, ...getServerFlags(system.serverUrl));
}

/** Returns the flags that limit `argocd app sync` to `refs`. */
export function getResourceFlags(refs: ResourceRef[]): string[] {
  return refs.flatMap(({ group, kind, namespace, name }) => [
    '--resource',
    `${group}:${kind}:${namespace ? `${namespace}/` : ''}${name}`,
  ]);
}

export function buildArgocdSnippet(
  { observation }: DiagnosisContext,
  caption: string,
  verb: string,
  ...flags: string[]
): Snippet {
  return createShellSnippet(caption, buildArgocdCommand(observation, verb, ...flags));
}

/** Builds a `syncsift <command> APP` command, with the flags that select the app's Argo CD server. */
export function buildSyncsiftSnippet(
  { app, observation }: DiagnosisContext,
  caption: string,
  command: string,
): Snippet {
  const serverFlags = getServerFlags(observation.system.serverUrl);
  return createShellSnippet(
    caption,
    formatShellCommand('syncsift', command, app?.name ?? APP_PLACEHOLDER, ...serverFlags),
  );
}

export function getServerFlags(serverUrl: string | undefined): string[] {
  const url = URL.parse(serverUrl ?? '');
  if (!url) return [];
  const isPlaintext = url.protocol === 'http:';
  const rootPath = url.pathname.replace(/^\/|\/$/g, '');
  return [
    // The argocd CLI defaults to port 443 even with --plaintext.
    ...['--server', isPlaintext && !url.port ? `${url.host}:80` : url.host],
    ...(isPlaintext ? ['--plaintext'] : []),
    ...(rootPath ? ['--grpc-web-root-path', rootPath] : []),
  ];
}

/** Names the destination cluster with characters that are safe inside any shell quotes. `undefined` for files. */
function describeCluster({ app, system }: Observation): string | undefined {
  const cluster = app?.destination.cluster;
  if (!cluster) return undefined;
  const argoCd = `Argo CD ${URL.parse(system.serverUrl ?? '')?.host ?? ''}`.trim();
  const description = IN_CLUSTER_DESTINATIONS.includes(cluster)
    ? `the cluster that runs ${argoCd}`
    : `the cluster ${cluster} of ${argoCd}`;
  return description.replace(/[^\w .:/@-]/g, '_');
}
