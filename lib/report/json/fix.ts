import type { FilePatch } from '#lib/checkout/printable-patch.ts';
import type { FixResult } from '#lib/checkout/result.ts';
import { serializeAppId, serializeFindingReference } from './common.ts';
import type { FixDocument } from './schemas/fix.ts';

export function serializeFixDocument(result: FixResult, patches: FilePatch[], isWritten: boolean): FixDocument {
  return {
    written: isWritten,
    files: patches.map((patch) => ({
      repo: patch.directory,
      path: patch.path,
      diff: patch.diff,
      masked: patch.isMasked,
    })),
    fixed: result.fixed.map((entry) => ({
      app: serializeAppId(entry.app),
      finding: serializeFindingReference(entry.finding),
      method: entry.method,
      reason: entry.reason,
    })),
    skipped: result.skipped.map((entry) => ({
      app: serializeAppId(entry.app),
      finding: serializeFindingReference(entry.finding),
      type: entry.type,
      reason: entry.reason,
    })),
    warnings: result.warnings,
  };
}
