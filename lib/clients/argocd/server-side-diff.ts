import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { parseResourceState } from '#lib/importers/argocd/resource-states.ts';
import { stringifyExactJson } from '#lib/json/large-integer.ts';
import type { AppId } from '#lib/model/application.ts';
import type { DryRunItem, DryRunPrediction, DryRunResponse } from '#lib/model/dry-run.ts';
import type { HttpClient } from '../http/http-client.ts';
import { isArgoCdError } from '#lib/importers/argocd/errors.ts';
import { maskSecretsInErrorMessage } from '#lib/kubernetes/masking/mask-error-message.ts';

const METHOD = '/application.ApplicationService/ServerSideDiff';
/** The gRPC code of an error that Argo CD did not classify, which is how it passes on the API server's. */
const UNKNOWN_CODE = 2;

// Field numbers from Argo CD's application.proto and generated.proto.
const QUERY = { appName: 1, appNamespace: 2, project: 3, liveResources: 4, targetManifests: 5 };
const RESOURCE_DIFF = { group: 1, kind: 2, namespace: 3, name: 4, targetState: 5, liveState: 6, modified: 12 };
const RESPONSE_ITEMS = 1;

type AppScope = AppId & { project: string };

export async function callServerSideDiff(
  http: HttpClient,
  app: AppScope,
  items: DryRunItem[],
): Promise<DryRunResponse> {
  try {
    const result = await http.callGrpcWeb(METHOD, encodeQuery(app, items), 'foreground');
    if (!result) return { unavailableReason: 'the server, or a proxy in front of it, does not serve gRPC-web' };
    if (result.code === 0) return { predictions: decodeResponse(result.message) };
    const error = maskSecretsInErrorMessage(result.errorMessage);
    const isAboutOneItem =
      result.code === UNKNOWN_CODE ? error.includes('state diffs') : error.includes('as part of application');
    return isAboutOneItem ? { error } : { unavailableReason: `the dry run is unavailable: ${error}` };
  } catch (error) {
    if (!isArgoCdError(error)) throw error;
    return { unavailableReason: `the dry run is unavailable: ${error.message.replace(/\.$/, '')}` };
  }
}

function encodeQuery(app: AppScope, items: DryRunItem[]): Uint8Array {
  const writer = new BinaryWriter();
  const writeString = (field: number, value: string) => writer.tag(field, WireType.LengthDelimited).string(value);
  writeString(QUERY.appName, app.name);
  writeString(QUERY.appNamespace, app.namespace);
  writeString(QUERY.project, app.project);
  for (const { ref, live, manifest } of items) {
    writer.tag(QUERY.liveResources, WireType.LengthDelimited).fork();
    for (const key of ['group', 'kind', 'namespace', 'name'] as const) writeString(RESOURCE_DIFF[key], ref[key]);
    writeString(RESOURCE_DIFF.liveState, stringifyExactJson(live));
    writer.join();
    writeString(QUERY.targetManifests, stringifyExactJson(manifest));
  }
  return writer.finish();
}

function decodeResponse(message: Uint8Array): DryRunPrediction[] {
  const predictions: DryRunPrediction[] = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [field, wireType] = reader.tag();
    if (field === RESPONSE_ITEMS) predictions.push(decodeResourceDiff(reader.bytes()));
    else reader.skip(wireType);
  }
  return predictions;
}

function decodeResourceDiff(message: Uint8Array): DryRunPrediction {
  const prediction = { predictedLive: {}, isModified: false };
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [field, wireType] = reader.tag();
    if (field === RESOURCE_DIFF.targetState) prediction.predictedLive = parseResourceState(reader.string()) ?? {};
    else if (field === RESOURCE_DIFF.modified) prediction.isModified = reader.bool();
    else reader.skip(wireType);
  }
  return prediction;
}
