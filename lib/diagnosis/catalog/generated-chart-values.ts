import type { ChartValue } from '../cause.ts';

const CERT_MANAGER_VALUE = {
  effect:
    "cert-manager, which must be installed, then issues the webhook's certificate instead of the chart. Review what a sync would prune, and sync with pruning: while the chart's TLS Secret exists, cert-manager can keep its certificate and inject no CA. The webhook can reject requests until its pods load the new certificate.",
  disruption: "replaces the webhook's certificate",
};

const EXISTING_SECRET_VALUE = {
  values: {},
  effect:
    'Commit the values, then sync. The chart then reads the copies instead of generating values. Afterwards, prune any Secret that the chart no longer renders.',
  disruption: 'restarts the pods that use the values',
};

/** Values with which public Helm charts stop generating credentials and certificates on each render. */
export const GENERATED_CHART_VALUES: ChartValue[] = [
  { chart: /^aws-load-balancer-controller$/, values: { enableCertManager: true }, ...CERT_MANAGER_VALUE },
  {
    chart: /^victoria-metrics-operator$/,
    values: { admissionWebhooks: { certManager: { enabled: true } } },
    ...CERT_MANAGER_VALUE,
  },
  {
    chart: /^harbor$/,
    ...EXISTING_SECRET_VALUE,
    existingSecrets: [
      { secretName: /-core$/, keys: ['secret'], valuePaths: ['core.existingSecret'] },
      { secretName: /-core$/, keys: ['CSRF_KEY'], valuePaths: ['core.existingXsrfSecret'] },
      { secretName: /-core$/, keys: ['tls.crt', 'tls.key'], valuePaths: ['core.secretName'] },
      { secretName: /-jobservice$/, keys: ['JOBSERVICE_SECRET'], valuePaths: ['jobservice.existingSecret'] },
      { secretName: /-registry$/, keys: ['REGISTRY_HTTP_SECRET'], valuePaths: ['registry.existingSecret'] },
      {
        secretName: /-registry-htpasswd$/,
        keys: ['REGISTRY_HTPASSWD'],
        valuePaths: ['registry.credentials.existingSecret'],
        additionalKey: { key: 'REGISTRY_PASSWD', secretName: /-core$/, sourceKey: 'REGISTRY_CREDENTIAL_PASSWORD' },
      },
      {
        secretName: /-(nginx|ingress)$/,
        keys: ['ca.crt', 'tls.crt', 'tls.key'],
        valuePaths: ['expose.tls.secret.secretName', 'caSecretName'],
        otherValues: { 'expose.tls.certSource': 'secret' },
      },
    ],
  },
  {
    // The keys identify Bitnami's chart from version 11.
    chart: /^postgresql$/,
    ...EXISTING_SECRET_VALUE,
    existingSecrets: [
      {
        secretName: /^(?!.*-svcbind-)/,
        keys: ['postgres-password', 'password', 'replication-password', 'metrics-password', 'ldap-password'],
        valuePaths: ['auth.existingSecret'],
      },
    ],
  },
];
