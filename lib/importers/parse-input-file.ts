import { diagnoseWithFixes } from '#lib/fixes/root-fixes.ts';
import { getNestedArray, getNestedField, type Json } from '#lib/json/json.ts';
import { normalizeText } from '#lib/yaml/extract-data-blocks.ts';
import { InputError } from '#lib/yaml/input-error.ts';
import { assertInputSize } from '#lib/yaml/limits.ts';
import { parseDocuments } from '#lib/yaml/parse-documents.ts';
import { parseManagedResources } from './argocd/managed-resources.ts';
import { createFileObservation, type ImportResult } from './import-result.ts';
import type { InputFile, ParsedFile } from './input-file.ts';
import { importBuildError } from './kustomize/import-overlay.ts';
import { importApplyError } from './terraform/apply-error/import-apply-error.ts';
import { importTerraformPlan } from './terraform/import-plan.ts';
import { isTerraformJson, parseJsonPlan } from './terraform/parse-json-plan.ts';
import { isTextPlan, parseTextPlan } from './terraform/text-plan/parse-text-plan.ts';
import {
  assertIndented,
  findCommandOutputMessage,
  findDiffMessage,
  findHelmReleaseMessage,
} from './unsupported-input.ts';

const JSON_START = /^\s*[{[]\s*["{]/;
const DATA_START = /^[ \t-]*"?(apiVersion|kind|format_version)"?: |^\s*\{"/m;
/** `helm template` writes this comment before each manifest. */
const HELM_SOURCE_COMMENT = /^[ \t]*# Source: \S+\/(templates|crds)\//m;

/** Returns an `ImportResult` if the file contains both sides of a comparison, otherwise its documents. */
export function parseInputFile({ name, text }: InputFile): ImportResult | ParsedFile {
  assertInputSize(text.length);
  const isJson = JSON_START.test(text);
  const plainText = isJson ? text : normalizeText(text);
  const textResult = isJson ? undefined : importCommandOutput(plainText);
  if (textResult) return textResult;

  const documents = parseDocuments(text);
  // An empty patch would otherwise apply cleanly and report no difference.
  if (!documents[0]) throw new InputError('The file contains no manifest.');
  const firstValue = documents[0].value;
  const result = isTerraformJson(firstValue)
    ? importTerraformPlan(parseJsonPlan(firstValue))
    : isManagedResources(firstValue) && importManagedResources(firstValue);
  if (result && documents[1]) {
    throw new InputError('A second document follows a complete comparison. Pass one at a time.', documents[1].line);
  }
  return result || { name, documents, isHelmOutput: HELM_SOURCE_COMMENT.test(plainText) };
}

/** Imports or rejects text that is not YAML. Returns undefined for text that should be parsed as YAML. */
function importCommandOutput(text: string): ImportResult | undefined {
  // Only the text before the first manifest is classified, because a ConfigMap can contain any text.
  const dataStart = text.search(DATA_START);
  const hasData = dataStart >= 0;
  const preamble = hasData ? text.slice(0, dataStart) : text;
  const applyError = importApplyError(preamble);
  if (applyError) return applyError;

  const errorMessage =
    findDiffMessage(preamble) ??
    findHelmReleaseMessage(preamble) ??
    (hasData ? undefined : findCommandOutputMessage(preamble));
  if (isTextPlan(preamble) && (!errorMessage || preamble.includes('resource "'))) {
    return importTerraformPlan(parseTextPlan(text));
  }
  const buildError = hasData ? undefined : importBuildError(preamble);
  if (buildError) return buildError;
  if (errorMessage) throw new InputError(errorMessage);
  assertIndented(text);
  return undefined;
}

function isManagedResources(document: Json): boolean {
  const [item] = getNestedArray(document, 'items');
  return ['liveState', 'targetState'].some((key) => typeof getNestedField(item, key) === 'string');
}

function importManagedResources(response: Json): ImportResult {
  const observation = createFileObservation('manifests', parseResponseResources(response));
  return { observation, findings: diagnoseWithFixes(observation), notes: [] };
}

function parseResponseResources(response: Json) {
  try {
    return parseManagedResources(response);
  } catch {
    throw new InputError('A resource state in the managed-resources response is not valid JSON. Save it again.');
  }
}
