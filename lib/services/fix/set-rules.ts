import { findArgoCdManifest, getApplicationRef } from '#lib/checkout/locate/application-manifest.ts';
import { writeRules } from '#lib/checkout/rule-edits.ts';
import type { FixSession } from '#lib/checkout/session.ts';
import { SkipError } from '#lib/checkout/skip-error.ts';
import { findUnsafeSyncReason } from '#lib/checkout/verify/app-safety.ts';
import type { WorkingTree } from '#lib/checkout/working-tree.ts';
import type { JsonObject } from '#lib/json/json.ts';
import { getAnnotation, TRACKING_ID_ANNOTATION } from '#lib/kubernetes/resource.ts';
import type { ApplicationSetListing } from '#lib/model/application-set.ts';
import type { AppObservation } from '#lib/model/observation.ts';
import { getTemplateRules } from '#lib/rules/application-set/render-rules.ts';
import { buildObservedSet } from '../observe-application-set.ts';
import { proposeSetRules } from '../rules/propose-set-rules.ts';
import { isSelfHealing, listRemainingNoise, recordProposal, type AppProgress } from './app-progress.ts';
import { assertSafeRules } from './rule-checks.ts';

/** Adds rules for the remaining noise of `members` to the template of their set, if they are safe in every generated app. */
export async function addSetRules(
  session: FixSession,
  tree: WorkingTree,
  listing: ApplicationSetListing,
  members: AppProgress[],
) {
  const ref = getApplicationRef(listing, 'ApplicationSet');
  const findManifest = () => findArgoCdManifest(session, tree, { ...listing, kind: 'ApplicationSet' }, () => true);
  const manifest = listing.manifest ?? findManifest().manifest;
  const apps = await Array.fromAsync(listing.apps, (id) => session.getLocalApp(id));
  const progressByObservation = new Map(members.map((progress) => [progress.app.observation, progress]));
  const getFields = (observation: AppObservation) => {
    const progress = progressByObservation.get(observation);
    return progress ? listRemainingNoise(progress) : [];
  };
  const set = buildObservedSet(
    { ...listing, manifest },
    apps.map(({ observation }) => observation),
  );
  const request = { getFields, includesRecurringFields: members.some(isSelfHealing) };
  const {
    added,
    templateRules,
    members: proposals,
    caveats,
  } = await proposeSetRules(set, request, session.environment.jq);
  if (caveats.length > 0)
    throw new SkipError(`The ApplicationSet ${listing.name} could not be fully evaluated. ${caveats.join(' ')}`);

  for (const { observation, proposal } of added.length > 0 ? proposals : []) {
    assertSafeRules(observation, proposal.added, proposal.outcome);
    const app = await session.getLocalApp(observation.app);
    const findReason = (rules?: typeof proposal) =>
      findUnsafeSyncReason(session, app, { tree: undefined, rules, fixedFindings: new Set() });
    const reason = await findReason(proposal);
    if (reason && !(await findReason()))
      throw new SkipError(`The template also generates ${observation.app.name}. ${reason}`);
  }
  const owner = {
    ref,
    parent: findParentApp(session, manifest),
    findManifest,
    currentRules: getTemplateRules(manifest),
  };
  const change = { added, corrections: [], syncOptions: templateRules.syncOptions };
  const editedTree = added.length > 0 ? await writeRules(session, tree, owner, change) : tree;
  for (const { observation, proposal } of proposals) {
    const progress = progressByObservation.get(observation);
    if (progress) recordProposal(progress, proposal, editedTree !== tree);
  }
  return editedTree;
}

function findParentApp({ environment }: FixSession, manifest: JsonObject) {
  const [instanceName] = getAnnotation(manifest, TRACKING_ID_ANNOTATION)?.split(':') ?? [];
  return environment.apps.find(
    ({ name, namespace }) => instanceName === name || instanceName === `${namespace}_${name}`,
  );
}
