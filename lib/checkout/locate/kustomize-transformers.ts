import type { FieldEdit } from '#lib/json/apply-edits.ts';
import { getNestedArray, getNestedField, getNestedString, type Json, type JsonObject } from '#lib/json/json.ts';
import { toPointer } from '#lib/json/path.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';

function parseImage(image: string) {
  const [, name = image, tag, digest] = /^(.+?)(?::([\w.-]+))?(?:@(.+))?$/.exec(image) ?? [];
  return { name, tag, digest };
}

/**
 * Translates `edit` to edits of the `replicas` or `images` entry that sets its field. `options` is a kustomization, or
 * `spec.source.kustomize` of an Application. Returns nothing if no entry sets the field.
 */
export function findTransformerEdits(
  options: JsonObject,
  manifest: JsonObject,
  { segments, value }: FieldEdit,
): FieldEdit[] {
  const current = getNestedField(manifest, ...segments);
  if (toPointer(segments) === '/spec/replicas')
    return findReplicasEdits(getNestedArray(options, 'replicas'), manifest, value);
  if (segments.at(-1) !== 'image' || typeof current !== 'string' || typeof value !== 'string') return [];
  return findImageEdits(getNestedArray(options, 'images'), current, value);
}

function findReplicasEdits(entries: Json[], manifest: JsonObject, value: Json | undefined): FieldEdit[] {
  const { name } = getResourceRef(manifest);
  const [match] = entries
    .map((entry, index) => ({ index, entryName: getNestedString(entry, 'name') ?? '' }))
    .filter(({ entryName }) => name.includes(entryName))
    .sort((left, right) => right.entryName.length - left.entryName.length);
  if (!match) return [];
  if (value !== undefined) return [{ segments: ['replicas', match.index, 'count'], value }];
  return [{ segments: entries.length > 1 ? ['replicas', match.index] : ['replicas'] }];
}

function findImageEdits(entries: Json[], currentImage: string, newImage: string): FieldEdit[] {
  const [current, next] = [parseImage(currentImage), parseImage(newImage)];
  return entries.flatMap((entry, index): FieldEdit[] => {
    // An Application has entries of the form `name=image` or `image`.
    if (typeof entry === 'string') {
      const { name } = parseImage(entry.slice(entry.indexOf('=') + 1));
      if (name !== current.name) return [];
      const selector = entry.includes('=') ? entry.slice(0, entry.indexOf('=')) : name;
      return [{ segments: ['images', index], value: selector === next.name ? newImage : `${selector}=${newImage}` }];
    }
    if ((getNestedString(entry, 'newName') ?? getNestedString(entry, 'name')) !== current.name) return [];
    return [
      ...(next.name === current.name ? [] : [{ segments: ['images', index, 'newName'], value: next.name }]),
      ...(next.tag === current.tag && next.digest === current.digest
        ? []
        : [
            { segments: ['images', index, 'newTag'], value: next.tag },
            { segments: ['images', index, 'digest'], value: next.digest },
          ]),
    ];
  });
}
