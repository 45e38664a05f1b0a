import type { PathSegments } from '#lib/json/path.ts';
import { getResourceRef } from '#lib/kubernetes/resource.ts';
import { getLineNumber } from '#lib/utils/lines.ts';
import { findFile } from '../render/local-source.ts';
import type { RenderedManifest } from '../render/renderer.ts';

/**
 * Names the template that renders the field, as `path:line` if the chart is in the checkout. A template is not YAML,
 * so the line is that of the deepest key of `segments` that appears in order after the resource's `kind`.
 */
export function findTemplateLine(
  { manifest, source, template }: RenderedManifest,
  segments: PathSegments,
): string | undefined {
  const file = template && source.root && findFile(source.root, template.slice(template.indexOf('/') + 1));
  if (!file) return template;
  const text = file.checkout.readText(file.path);
  const findKey = (key: string, valuePattern: string, start: number) => {
    const pattern = new RegExp(`(?<![\\w.-])"?${RegExp.escape(key)}"?:${valuePattern}`, 'g');
    pattern.lastIndex = start;
    return pattern.exec(text)?.index;
  };
  let offset = findKey('kind', `\\s*"?${RegExp.escape(getResourceRef(manifest).kind)}\\b`, 0) ?? 0;
  for (const key of segments.filter((step) => typeof step === 'string')) {
    const keyOffset = findKey(key, '', offset + 1);
    if (keyOffset === undefined) break;
    offset = keyOffset;
  }
  return `${file.path}:${getLineNumber(text, offset)}`;
}
