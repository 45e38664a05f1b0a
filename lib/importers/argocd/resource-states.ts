import type { JsonObject } from '#lib/json/json.ts';
import { createEmbeddedMasker } from '#lib/kubernetes/masking/mask-embedded.ts';
import { maskSecretStates } from '#lib/kubernetes/masking/mask-secrets.ts';
import { parseResponse } from './response-schemas.ts';

type StateJson = string | null | undefined;
type State = JsonObject | null;

/** Parses the states of one resource and masks their Secrets. The first state is a rendered manifest. */
export type StateParser = (...states: [manifest: StateJson, ...others: StateJson[]]) => State[];

/** Matches the JSON of every state that is or embeds a Secret, even if a letter of that word is escaped. */
const SECRET_HINT = /Secret\b|\\u00[5-7]/;
/** V8 hashes a longer string by its length alone, so such keys would collide in a Map. */
const MAX_HASHED_LENGTH = 16_383;

export function parseResourceState(json: StateJson): State {
  return json ? parseResponse('state', json) : null;
}

/**
 * Returns a parser for the diff and the renders of one app. Equal Secret values get equal masks, and equal states share
 * one object, which later comparisons use as a fast path.
 */
export function createStateParser(): StateParser {
  const masker = createEmbeddedMasker();
  const manifests = new Map<string | number, { json: string; state: State }>();

  function parseManifest(json: StateJson): State {
    if (!json) return null;
    const key = json.length > MAX_HASHED_LENGTH ? json.length : json;
    const cached = manifests.get(key);
    if (cached?.json === json) return cached.state;
    const state = parseResourceState(json);
    manifests.set(key, { json, state });
    return state;
  }

  return (...texts) => {
    const states = [parseManifest(texts[0])];
    for (const json of texts.slice(1)) states.push(states[texts.indexOf(json)] ?? parseResourceState(json));
    const mayContainSecret = texts.some((json, index) => texts.indexOf(json) === index && SECRET_HINT.test(json ?? ''));
    return mayContainSecret ? maskSecretStates(states, masker) : states;
  };
}
