import type { Finding, Snippet } from '#lib/model/finding.ts';
import type { AppId, IgnoreRule } from '#lib/model/application.ts';
import type { ResourceRef } from '#lib/kubernetes/resource.ts';
import type { AppIdJson, IgnoreRuleJson, ResourceRefJson, SnippetJson } from './schemas/common.ts';

// Serializers write each key as `key: value` and never spread an internal type, so a rename cannot change a public key.

export function serializeAppId(app: AppId): AppIdJson {
  return { name: app.name, namespace: app.namespace, instance: app.instance };
}

export function serializeResourceRef(ref: ResourceRef): ResourceRefJson {
  return { group: ref.group, kind: ref.kind, namespace: ref.namespace, name: ref.name };
}

export function serializeSnippet(snippet: Snippet): SnippetJson {
  return { language: snippet.language, caption: snippet.caption, text: snippet.text };
}

export function serializeIgnoreRule(rule: IgnoreRule): IgnoreRuleJson {
  return {
    group: rule.group,
    kind: rule.kind,
    name: rule.name,
    namespace: rule.namespace,
    jsonPointers: rule.jsonPointers,
    jqPathExpressions: rule.jqPathExpressions,
    managedFieldsManagers: rule.managedFieldsManagers,
  };
}

export function serializeFindingReference({ id, resource, path, verdict, cause }: Finding) {
  return { id, resource: resource && serializeResourceRef(resource), path, verdict, cause };
}
