import * as z from 'zod/mini';
import { isObject, type JsonObject } from '#lib/json/json.ts';
import { parseExactJson } from '#lib/json/large-integer.ts';
import type { ProjectPermissions } from '#lib/model/sync-constraints.ts';
import { compileSchema } from './compile-schema.ts';
import { ArgoCdError } from './errors.ts';

// Go omits empty values or serializes them as null, so nearly every field is optional.
const text = z.nullish(z.string());
const flag = z.nullish(z.boolean());
const object = z.custom<JsonObject>(isObject);
const createOptionalArraySchema = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.array(item));
const createOptionalObjectSchema = <Shape extends z.core.$ZodShape>(shape: Shape) => z.nullish(z.object(shape));
const texts = createOptionalArraySchema(z.string());
const textMap = z.nullish(z.record(z.string(), z.string()));

const ref = { group: text, kind: text, namespace: text, name: text };
const revisions = { revision: text, revisions: texts };
const sources = { source: z.nullish(object), sources: createOptionalArraySchema(object) };
const paths = { jsonPointers: texts, jqPathExpressions: texts, managedFieldsManagers: texts };

const operationState = z.object({
  phase: text,
  message: text,
  startedAt: text,
  finishedAt: text,
  operation: createOptionalObjectSchema({
    initiatedBy: createOptionalObjectSchema({ automated: flag }),
    sync: createOptionalObjectSchema({
      ...revisions,
      ...sources,
      syncOptions: texts,
      resources: createOptionalArraySchema(z.unknown()),
      manifests: createOptionalArraySchema(z.unknown()),
      dryRun: flag,
      autoHealAttemptsCount: z.nullish(z.number()),
    }),
  }),
  syncResult: createOptionalObjectSchema({
    ...revisions,
    ...sources,
    resources: createOptionalArraySchema(
      z.object({ ...ref, status: text, message: text, hookType: text, hookPhase: text, syncPhase: text }),
    ),
  }),
});

const resourceStatus = z.object({
  ...ref,
  status: text,
  hook: flag,
  health: createOptionalObjectSchema({ status: text }),
});

const application = z.object({
  metadata: z.object({
    name: z.string(),
    namespace: z.string(),
    uid: text,
    creationTimestamp: text,
    labels: textMap,
    annotations: textMap,
    ownerReferences: createOptionalArraySchema(z.object({ kind: z.string(), name: z.string() })),
  }),
  spec: createOptionalObjectSchema({
    ...sources,
    project: text,
    revisionHistoryLimit: z.nullish(z.number()),
    destination: createOptionalObjectSchema({ server: text, name: text, namespace: text }),
    sourceHydrator: createOptionalObjectSchema({
      drySource: z.nullish(object),
      syncSource: createOptionalObjectSchema({ repoURL: text, path: text, targetBranch: text }),
    }),
    syncPolicy: createOptionalObjectSchema({
      automated: createOptionalObjectSchema({ enabled: flag, selfHeal: flag, prune: flag }),
      syncOptions: texts,
      managedNamespaceMetadata: z.nullish(object),
    }),
    ignoreDifferences: createOptionalArraySchema(z.object({ ...ref, ...paths })),
  }),
  status: createOptionalObjectSchema({
    sync: createOptionalObjectSchema({ status: text, ...revisions }),
    health: createOptionalObjectSchema({ status: text }),
    reconciledAt: text,
    resourceHealthSource: text,
    sourceType: text,
    sourceTypes: texts,
    resources: createOptionalArraySchema(resourceStatus),
    conditions: createOptionalArraySchema(z.object({ type: z.string(), message: text })),
    history: createOptionalArraySchema(z.object({ deployedAt: text, ...revisions, ...sources })),
    operationState: z.nullish(operationState),
  }),
});

const appStatus = z.object({
  metadata: z.object({ name: z.string(), namespace: z.string() }),
  spec: createOptionalObjectSchema({ project: text }),
  status: createOptionalObjectSchema({
    sync: createOptionalObjectSchema({ status: text }),
    operationState: createOptionalObjectSchema({ phase: text, startedAt: text }),
  }),
});

export const RESPONSE_SCHEMAS = {
  version: z.object({ Version: z.string() }),
  user: z.object({ loggedIn: flag, username: text }),
  settings: z.object({
    url: text,
    controllerNamespace: text,
    trackingMethod: text,
    appLabelKey: text,
    userLoginsDisabled: flag,
    oidcConfig: createOptionalObjectSchema({ name: text, enablePKCEAuthentication: flag }),
    dexConfig: createOptionalObjectSchema({ connectors: createOptionalArraySchema(z.unknown()) }),
    resourceOverrides: z.nullish(
      z.record(
        z.string(),
        z.object({
          ignoreDifferences: text,
          knownTypeFields: createOptionalArraySchema(z.object({ field: text, type: text })),
        }),
      ),
    ),
  }),
  overridePaths: createOptionalObjectSchema(paths),
  application,
  // `metadata` is required, or any JSON from a proxy would be accepted as an empty list of apps.
  list: z.object({ metadata: z.object({}), items: createOptionalArraySchema(application) }),
  statuses: z.object({ metadata: z.object({}), items: createOptionalArraySchema(appStatus) }),
  /** A list whose items are validated on demand. */
  appIds: z.object({
    metadata: z.object({}),
    items: createOptionalArraySchema(
      z.looseObject({ metadata: z.looseObject({ name: z.string(), namespace: z.string() }) }),
    ),
  }),
  streamFrame: z.object({
    result: createOptionalObjectSchema({ type: z.string(), application }),
    error: createOptionalObjectSchema({ http_code: z.number() }),
  }),
  managedResources: z.object({
    items: createOptionalArraySchema(
      z.object({
        ...ref,
        modified: flag,
        liveState: text,
        targetState: text,
        normalizedLiveState: text,
        predictedLiveState: text,
      }),
    ),
  }),
  state: z.nullable(object),
  manifests: z.object({ manifests: texts }),
  applicationSet: z.custom<JsonObject>((value) => isObject(value) && isObject(value.spec)),
  syncWindows: z.object({ canSync: z.boolean() }),
  project: z.object({ spec: z.custom<ProjectPermissions>(isObject) }),
  events: z.object({
    items: createOptionalArraySchema(
      z.object({ reason: text, message: text, lastTimestamp: text, eventTime: text, count: z.nullish(z.number()) }),
    ),
  }),
};

export type ArgoCdResponse<Name extends keyof typeof RESPONSE_SCHEMAS> = z.infer<(typeof RESPONSE_SCHEMAS)[Name]>;
export type ResourceStatus = z.infer<typeof resourceStatus>;
export type OperationState = z.infer<typeof operationState>;

const compiledSchemas = new Map<keyof typeof RESPONSE_SCHEMAS, z.ZodMiniType>();

/** Makes validation several times faster from now on, which repays its cost only for hundreds of items. */
export function compileResponseSchema(name: keyof typeof RESPONSE_SCHEMAS): void {
  compiledSchemas.getOrInsertComputed(name, () => compileSchema(RESPONSE_SCHEMAS[name]));
}

export function validateResponse<Name extends keyof typeof RESPONSE_SCHEMAS>(
  name: Name,
  value: unknown,
): ArgoCdResponse<Name> {
  const result = (compiledSchemas.get(name) ?? RESPONSE_SCHEMAS[name]).safeParse(value);
  if (result.success) return result.data as ArgoCdResponse<Name>;
  const path = result.error.issues[0]?.path.join('.') || 'the top level';
  throw new ArgoCdError(
    'not-argocd',
    `A response does not match the API schema of Argo CD 2.14 to 3.5 at ${path}. Check the server with \`argocd version\`.`,
  );
}

/** The JSON parser's message is omitted because it quotes `json`, which can contain a Secret. */
export function parseResponse<Name extends keyof typeof RESPONSE_SCHEMAS>(
  name: Name,
  json: string,
): ArgoCdResponse<Name> {
  let value: unknown;
  try {
    value = name === 'state' ? parseExactJson(json) : JSON.parse(json);
  } catch {
    throw new ArgoCdError('broken-answer', 'A response from Argo CD is truncated or is not JSON. Try again.');
  }
  return validateResponse(name, value);
}
