/** The type of source that produced an Observation. Reports and snapshots store it, so the values are fixed. */
export type SourceOrigin = 'argocd' | 'manifests' | 'kustomize' | 'terraform';

export interface SourceCapabilities {
  /** The source has Argo CD Applications, so each of its Observations has `app`. */
  hasApplication: boolean;
  /** `system` holds the settings of the Argo CD instance that computed the diff, not assumed defaults. */
  hasArgoCdSettings: boolean;
  /** `app.history` and `app.operation` record what was deployed. */
  hasSyncHistory: boolean;
  /** `ObservedResource.deployed` is set for each resource that was deployed. */
  hasDeployedState: boolean;
  /** The two sides are a Kustomize base and its overlay, not live and target state. */
  comparesBaseWithOverlay: boolean;
  /** The target manifests can be Kustomize output. */
  supportsKustomize: boolean;
  /** `ignoreDifferences` rules apply to the diff. */
  supportsIgnoreRules: boolean;
  /** `argocd app sync` applies the target state. */
  supportsSync: boolean;
  /** The source can run a sync without applying it. */
  supportsDryRun: boolean;
  /** The source can render the target manifests again on request. */
  supportsRendering: boolean;
}

export interface SourceTerms {
  /** Completes "Taken from …". */
  sourceName: string;
  /** Where the target state is declared, as used in a sentence. */
  targetName: string;
  /** The left and the right side of a diff. */
  sideNames: [string, string];
  /** Completes "Next …" under a fix. */
  operationName: 'sync' | 'plan';
  /** The singular noun for a finding whose verdict is `pending`. */
  pendingChangeName: string;
  /** The app name when the source has no Application. */
  defaultAppName: string;
}

interface SourceProfile {
  capabilities: SourceCapabilities;
  terms: SourceTerms;
}

const NO_CAPABILITIES: SourceCapabilities = {
  hasApplication: false,
  hasArgoCdSettings: false,
  hasSyncHistory: false,
  hasDeployedState: false,
  comparesBaseWithOverlay: false,
  supportsKustomize: false,
  supportsIgnoreRules: false,
  supportsSync: false,
  supportsDryRun: false,
  supportsRendering: false,
};

const SOURCE_PROFILES: Record<SourceOrigin, SourceProfile> = {
  argocd: {
    capabilities: {
      ...NO_CAPABILITIES,
      hasApplication: true,
      hasArgoCdSettings: true,
      hasSyncHistory: true,
      supportsKustomize: true,
      supportsIgnoreRules: true,
      supportsSync: true,
      supportsDryRun: true,
      supportsRendering: true,
    },
    terms: {
      sourceName: 'Argo CD',
      targetName: 'Git',
      sideNames: ['Live', 'Desired'],
      operationName: 'sync',
      pendingChangeName: 'undeployed change',
      defaultAppName: 'app',
    },
  },
  manifests: {
    capabilities: { ...NO_CAPABILITIES, supportsKustomize: true, supportsIgnoreRules: true },
    terms: {
      sourceName: 'a comparison of files',
      targetName: 'the manifest',
      sideNames: ['Live', 'Desired'],
      operationName: 'sync',
      pendingChangeName: 'undeployed change',
      defaultAppName: 'manifests',
    },
  },
  kustomize: {
    capabilities: {
      ...NO_CAPABILITIES,
      hasDeployedState: true,
      comparesBaseWithOverlay: true,
      supportsKustomize: true,
    },
    terms: {
      sourceName: 'a comparison of Kustomize output',
      targetName: 'the manifest',
      sideNames: ['Base', 'Rendered'],
      operationName: 'sync',
      pendingChangeName: 'other change',
      defaultAppName: 'overlay',
    },
  },
  terraform: {
    capabilities: { ...NO_CAPABILITIES, hasDeployedState: true },
    terms: {
      sourceName: 'a Terraform plan',
      targetName: 'the configuration',
      sideNames: ['Cluster', 'Planned'],
      operationName: 'plan',
      pendingChangeName: 'undeployed change',
      defaultAppName: 'plan',
    },
  },
};

/** For reports and snapshots, which store only `origin`. An Observation has its own `capabilities`. */
export function getSourceCapabilities(origin: SourceOrigin): SourceCapabilities {
  return SOURCE_PROFILES[origin].capabilities;
}

export function getSourceTerms(origin: SourceOrigin): SourceTerms {
  return SOURCE_PROFILES[origin].terms;
}
