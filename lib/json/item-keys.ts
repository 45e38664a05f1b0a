/**
 * The fields that identify a list item when no schema is available, in order of precedence.
 * - `key`: an item with another value is another item, so diffs align lists by the field.
 * - `identity`: a patch or a message refers to an item by the field, whose value can change or be repeated.
 */
const ITEM_FIELD_ROLES: Record<string, ('key' | 'identity')[]> = {
  // Precedes `name`, because one volume can be mounted twice.
  mountPath: ['key'],
  name: ['key', 'identity'],
  ref: ['identity'],
  chart: ['identity'],
  path: ['identity'],
  repoURL: ['identity'],
  host: ['identity'],
  containerPort: ['key'],
  port: ['key', 'identity'],
  secretKey: ['key', 'identity'],
  key: ['key', 'identity'],
  ip: ['key'],
  topologyKey: ['key'],
  id: ['key'],
  type: ['key'],
  kind: ['identity'],
};

function listItemFields(role: 'key' | 'identity'): string[] {
  return Object.entries(ITEM_FIELD_ROLES).flatMap(([field, roles]) => (roles.includes(role) ? field : []));
}

export const ITEM_KEY_FIELDS = listItemFields('key');
export const ITEM_IDENTITY_FIELDS = listItemFields('identity');
