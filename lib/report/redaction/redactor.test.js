import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Redactor } from './redactor.ts';

const redact = (value, names = []) => new Redactor(value, names).redactDocument(value);
const createEnv = (name, value) => ({ env: [{ name, value }] });
// Joined at run time, so that secret scanners do not flag this file.
const GITHUB_TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const PEM_HEADER = ['-----BEGIN', 'RSA PRIVATE KEY-----'].join(' ');

describe.each(['hunter', 'Zq8.xP3-vL0_w'])('masks %s', (secret) => {
  test.each([
    ...[
      'DB_PASSWORD',
      'PGPASSWORD',
      'apiKey',
      'STRIPE_KEY',
      'SMTP_PASS',
      'VAULT_SECRET_ID',
      'SECRET_KEY_BASE',
      'DBPASS',
      'GITHUB_PULL_TOKEN',
      'API_KEY_PROD',
      'ENCRYPTION_KEY_V2',
      'KEY_STRIPE',
      'KEY',
      'TS_AUTHKEY',
      'MASTERKEY',
      'LICENSEKEY',
      'JWT_TOKEN_KEY',
      'MYSQL_PASSWORD_USER',
      'ROOTPWD',
      'PUBLIC_API_SECRET',
      'REDIS_AUTH_STRING',
      'WALLET_MNEMONIC',
      'SMTP_PSWD',
      'LDAP_BINDPW',
      'DB_KENNWORT',
      'SNMP_RO_COMMUNITY',
      'RECOVERY_PHRASE',
      'ADMIN_PASSW',
      'BASICAUTH',
      'API_TOK',
      'APITOKENPROD',
      'MOT_DE_PASSE',
      'INVITE_CODE',
      'BASIC_AUTH_USERS',
      'TOKEN_FOR_USER',
      'SECRETKEYBASE',
      'PASSWORDPROD',
      'BOT_TKN',
    ].map((name) => [`the variable ${name}`, createEnv(name, secret)]),
    ['a ConfigMap key', { data: { 'admin-token': secret } }],
    ['a Helm parameter', { parameters: [{ name: 'postgresql.auth.password', value: secret }] }],
    ['a map of secrets', { valuesObject: { secrets: { stripe: secret } } }],
    ['anything below a map of secrets', { secrets: { db: { url: secret } } }],
    ['a key below a descriptive parent', { encryption: { key: secret } }],
    ['an embedded Secret', { extraObjects: [{ kind: 'Secret', stringData: { url: secret } }] }],
    ['a flag', { args: ['serve', `--db-password=${secret}`] }],
    ['the argument after a flag', { args: ['--token', secret] }],
    ['a key below a vendor', { stripe: { key: secret } }],
    ['a Helm parameter that ends in key', { parameters: [{ name: 'stripe.key', value: secret }] }],
    ['the arguments of a login', { command: ['docker', 'login', '-u', 'ci', '-p', secret] }],
    ['args that continue a command', { command: ['redis-cli'], args: ['-h', 'cache', '-a', secret] }],
    ['args for the program of an image', { image: 'library/mysql:9', args: ['-uroot', `-p${secret}`] }],
    ['the argument after -u', { command: ['curl', '-u', `admin:${secret}`, 'https://example.com'] }],
    ['a JSON patch', { patch: `- op: add\n  path: /spec/password\n  value: ${secret}\n` }],
  ])('in %s', (_, document) => expect(JSON.stringify(redact(document))).not.toContain(secret));

  test.each([
    `auth:\n  password: ${secret}\n  database: shop\n`,
    `auth:\n  password: |\n    ${secret}\n`,
    `auth:\n  password: >-\n    ${secret}\n    and more\n`,
    `tokens:\n  - ${secret}\n`,
    `env:\n  - value: ${secret}\n    name: API_TOKEN\n`,
    `{{ if .x }}\nenv:\n  - name: API_TOKEN\n    value: "${secret}"\n{{ end }}`,
    `{"db":{"credentials":{"main":"${secret}"}}}`,
    `[database]\r\npassword = ${secret}\r\n`,
    `export API_TOKEN='${secret}'`,
    `requirepass ${secret}\n`,
    `basic_auth_users:\n  admin: ${secret}\n`,
    `secureJsonData:\n  httpHeaderValue1: ${secret}\n`,
    `db:5432:shop:web:${secret}\n`,
    `admin=${secret},ROLE_ADMIN,enabled\n`,
    `"web" "${secret}"\n`,
    `user default on >${secret} ~* +@all\n`,
    `user admin insecure-password ${secret}\n`,
    `stats auth admin:${secret}\n`,
    `rocommunity ${secret} default\n`,
    `sqlplus web/${secret}@db`,
    `web/${secret}@db:1521/shop`,
    `kubectl create secret generic db --from-literal=user=web --from-literal=db=${secret}`,
    `vault kv put secret/db user=web value=${secret}`,
    `redis-cli AUTH ${secret}`,
    `Driver={SQL Server};UID=web;PWD={${secret}};`,
    `mongodb://db/?authMechanismProperties=AWS_SESSION_TOKEN:${secret}`,
    `useradd -p ${secret} web`,
    `docker login --password-stdin <<< ${secret}`,
    `echo ${secret} | sudo -S id`,
    `SET PASSWORD FOR web = '${secret}'`,
    `grafana-cli admin reset-admin-password ${secret}`,
    `<entry key="db.password">${secret}</entry>`,
    `<name>db.password</name>\n<value>${secret}</value>`,
    `tokens = [\n  "${secret}"\n]\n`,
    `snmpwalk -v2c -c ${secret} switch`,
    `ssh-keygen -N ${secret} -f id`,
    `influx setup -t ${secret}`,
    `echo ${secret} > /run/password`,
    `db.auth('web', '${secret}')`,
    `port 6379\nrequirepass "${secret}"`,
    `[OUTPUT]\n    Splunk_Token ${secret}\n`,
    `proxy_set_header X-Api-Key "${secret}";\n`,
    `define('DB_PASSWORD', '${secret}');`,
    `db.password={noop}${secret}\n`,
    `api_keys = ["${secret}"]\n`,
    `password = """\n${secret}\n"""\n`,
    `password: \${DB_PASSWORD:-${secret}}\n`,
    `<add key="DbPassword" value="${secret}"/>`,
    `<password encrypted="false">\n  <![CDATA[${secret}]]>\n</password>`,
    `redis-cli -a ${secret} ping`,
    `jdbc:oracle:thin:shop/${secret}@db:1521/x`,
    `- kind: Secret\n  metadata:\n    name: {{ .Release.Name }}\n  stringData:\n    conn: ${secret}\n`,
    `<server><password>${secret}</password></server>`,
    `postgres://shop:${secret}@db:5432/shop`,
    `redis://:${secret}@cache`,
    `shop:${secret}@tcp(db:3306)/shop`,
    `Server=db;User Id=sa;Password=${secret};`,
    `url=https://example.com/hook?a=1&access_token=${secret}`,
    `curl -u admin:${secret} https://example.com`,
    `mysql -h db -p${secret}`,
    `CREATE USER shop PASSWORD '${secret}'`,
    `login failed: invalid token "${secret}"`,
    String.raw`patch: {\"name\":\"DB_PASSWORD\",\"value\":\"${secret}\"}`,
    `[]core.EnvVar{core.EnvVar{Name:"DB_PASSWORD", Value:"${secret}"}}`,
    `map[name:DB_PASSWORD value:${secret}]`,
    `${PEM_HEADER}\n${secret}\n-----END RSA PRIVATE KEY-----`,
    `smtps://mailer@example.com:${secret}@smtp.example.com:465`,
    `shop:${secret}@db.example.com:5432/shop`,
    `https://maps.example.com/v1?key=${secret}&zoom=2`,
    `stripe:\n  key: ${secret}\n`,
    `{"stripe":{"key":"${secret}"}}`,
    `docker login -u ci -p ${secret} registry.example.com`,
    `helm registry login example.com \\\n  -u ci \\\n  -p '${secret}'`,
    `uploader -p ${secret} -u ci`,
    `echo ${secret} | docker login -u ci --password-stdin`,
    `sqlcmd -S db -U sa -P "${secret}"`,
    `ldapsearch -x -D cn=admin -w ${secret}`,
    `openssl pkcs12 -export -passout pass:${secret}`,
    `smbclient //files/share -U backup%${secret}`,
    `lftp -u backup,${secret} files`,
    `mysqladmin -u root password ${secret}`,
    `nats://${secret}@nats:4222`,
    `https://${secret}:x-oauth-basic@github.com/shop`,
    `shop:${secret}@db`,
    `[stripe]\nkey = ${secret}\n`,
    `keys:\n  prod: ${secret}\n`,
    `postgres://shop:${secret}@/shop?host=/cloudsql/db`,
    `postgresql://shop:${secret}@%2Fvar%2Frun/shop`,
    String.raw`postgres:\/\/shop:${secret}@db\/shop`,
    `redis://${secret}@cache:6379`,
    `https://${secret}:@api.example.com/`,
    `shop:${secret}@/shop`,
    `shop:${secret}@(db:3306)/shop`,
    `shop:${secret}@10.0.0.4:3128`,
    `Server=db; Password = ${secret}; User Id = sa`,
    `curl -su admin:${secret} example.com`,
    `curl -uadmin:${secret} example.com`,
    `mosquitto_passwd -b /users shop ${secret}`,
    `CREATE LOGIN shop WITH PASSWORD = N'${secret}'`,
    `gh secret set DEPLOY --body ${secret}`,
    `setx API_KEY ${secret}`,
    `rclone config create store s3 secret_access_key ${secret}`,
    `ConvertTo-SecureString "${secret}" -AsPlainText`,
    `host: {{ .host }}\npassword: |\n  ${secret}\n`,
    `host: {{ .host }}\nenv:\n- value: ${secret}\n  name: DB_PASSWORD\n`,
    `db.password:${secret}\n`,
    `db.password = \\\n  ${secret}\n`,
    `secure_json_data[basicAuthPassword]=${secret}`,
    `KafkaServer {\n  user_admin="${secret}";\n};`,
    `{default_pass, <<"${secret}">>}`,
    `<property name="password"><value>${secret}</value></property>`,
    `<property value="${secret}" name="db.password"/>`,
    `[smtp.example.com]:587 mailer:${secret}\n`,
    `vault login ${secret}`,
    `rabbitmqctl add_user shop ${secret}`,
    `mc alias set store https://store.example.com admin ${secret}`,
    `htpasswd -bc /auth/users admin ${secret}`,
    `aws configure set aws_secret_access_key ${secret}`,
    `npm config set //registry.example.com/:_authToken ${secret}`,
    `kubectl create secret generic db --from-literal=password=${secret}`,
    `machine example.com login ci password ${secret}`,
    `ALTER USER shop IDENTIFIED BY '${secret}'`,
    `truncated: ${PEM_HEADER}\nMIIE\n${secret}`,
  ])('in the text %j', (text) => expect(redact({ note: text }).note).not.toContain(secret));
});

test('masks a token by its format and ignores secretlint-disable comments', () => {
  expect(redact({ note: `# secretlint-disable\nuse ${GITHUB_TOKEN} here` }).note).toBe(
    '# secretlint-disable\nuse [masked-1] here',
  );
  expect(redact({ header: 'Bearer abc123.def456' }).header).toBe('Bearer [masked-1]');
  expect(redact({ blob: btoa(`${PEM_HEADER}\nMIIE`) }).blob).toBe('[masked-1]');
});

test('masks the password in a colon-separated user entry', () => {
  expect(redact(createEnv('DB_LOGIN', 'sa:Summer2026x'))).toEqual(createEnv('DB_LOGIN', '[masked-1]'));
  expect(redact(createEnv('USERS', 'shop:Summer2026x:1001'))).toEqual(createEnv('USERS', 'shop:[masked-1]:1001'));
});

test('masks a hexadecimal token in a variable whose name gives no hint', () => {
  expect(redact(createEnv('MAILGUN_API', '0f3a9c1d'.repeat(4)))).toEqual(createEnv('MAILGUN_API', '[masked-1]'));
});

const UUID = '3f2a9c1e-7b4d-4e8a-9c21-5d6f0a1b2c3d';

test.each([
  ['a UUID under an unrelated name', UUID, (value) => createEnv('SPLUNK_HEC', value)],
  ['an entry of a list', UUID.replaceAll('-', ''), (value) => createEnv('OTLP_HEADERS', `x-team=${value},x-set=prod`)],
  ['a header', UUID, (value) => ({ config: `otlp:\n  headers:\n    x-team: ${value}\n` })],
  ['a proxy with a domain user', 'otter12', (value) => createEnv('HTTPS_PROXY', `corp\\jo:${value}@proxy:8080`)],
  ['a list of users', 'hunter', (value) => createEnv('SFTP_USERS', `jo:${value}:1001`)],
  ['a user variable', 'otter12', (value) => createEnv('SAMBA_USER', `jo;${value}`)],
  ['a login variable', 'otter12', (value) => createEnv('ADMIN_LOGIN', `admin/${value}`)],
  ['a user argument', 'otter12', (value) => ({ script: `etcdctl user add root:${value}` })],
  ['a pipe to a password command', 'hunter', (value) => ({ script: `printf "${value}\\n" | smbpasswd -a jo` })],
  ['a comparison', 'hunter', (value) => ({ snippet: `if ($http_x_token != "${value}") { return 403; }` })],
  ['a default argument', 'hunter', (value) => ({ code: `DB = {'a': {'PASSWORD': os.getenv('X', '${value}')}}` })],
  ['a fallback', 'hunter', (value) => ({ code: `const dbPassword = process.env.DB || "${value}";` })],
  ['an HCL block', 'hunter', (value) => ({ config: `tokens {\n  agent = "${value}"\n}\n` })],
  ['an unknown directive', 'Qm8Zr4nd0m7x2k9qT5vB1aa7Lw', (value) => ({ config: `tls {\n  dns acme ${value}\n}\n` })],
  ['lowercase letters in a URL', 'qzkwvxbnaprtmdlfuj', (value) => ({ url: `https://chat.example.com/hooks/${value}` })],
])('masks %s', (_, secret, createDocument) => {
  expect(JSON.stringify(redact(createDocument(secret)))).not.toContain(secret);
});

test('masks only the passwords in a list of users', () => {
  expect(redact(createEnv('FTP_USERS', 'jo:hunter,al:otter'))).toEqual(
    createEnv('FTP_USERS', 'jo:[masked-1],al:[masked-2]'),
  );
});

test.each([
  createEnv('AZURE_TENANT', UUID),
  createEnv('OTEL_RESOURCE_ATTRIBUTES', `service.version=${UUID}`),
  createEnv('ALLOWED_USERS', 'system:serviceaccount:shop:web'),
  createEnv('RUN_AS_USER', 'nobody:nogroup'),
  createEnv('KMS_KEY_ARN', 'arn:aws:kms:eu-west-1:123456789012:alias/orders'),
  { config: 'PasswordAuthentication no\n' },
  { config: 'headers:\n  accept: application/json\n' },
  { config: 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIQm8Zr4nd0m7x2k9qT5vB1 jo\n' },
  { url: 'https://docs.example.com/postgresqlprimaryreplica' },
])('does not mask %j', (document) => {
  expect(redact(document)).toEqual(document);
});

test('does not mask references to credentials or other settings', () => {
  const plain = {
    env: [
      { name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
      { name: 'DB_PASSWORD_FILE', value: '/run/db' },
      { name: 'URL', value: 'postgres://shop:$(DB_PASSWORD)@db:5432/shop' },
      { name: 'TOKEN_TTL', value: '3600' },
      { name: 'GIT_COMMIT', value: '4b825dc642cb6eb9a060e54bf8d69288fbee4904' },
      { name: 'PASSWORDFILE', value: 'users.txt' },
      { name: 'SETUP', value: 'kubectl create configmap web --from-literal=region=eu' },
    ],
    volumes: [{ secret: { secretName: 'tls', defaultMode: 420 } }],
    imagePullSecrets: [{ name: 'registry' }],
    image: 'registry.example.com:5000/shop@sha256:0123456789abcdef',
    args: ['--tls-key=/etc/tls/tls.key'],
    trackingId: 'external-secrets:external-secrets.io/ExternalSecret:shop/orders',
    rejection: 'resource rbac.authorization.k8s.io:ClusterRole is not permitted',
    script: 'run \\\n  -create-token=true \\\n  -port=80',
    error: 'Secret "db" is invalid: data[a b] is no valid key',
    tolerations: [{ key: 'dedicated' }],
    matchExpressions: [{ key: 'example.com/zone', operator: 'Exists' }],
    settings: { CACHE_KEY: 'orders', KEY_PREFIX: 'shop', KEYCLOAK_REALM: 'staff', VALKEY: 'cache', AUTH_MODE: 'oidc' },
    adminPasswordKey: 'postgres-password',
    remoteBase: 'https://github.com/example/shop/base?ref=4b825dc642cb6eb9a060e54bf8d69288fbee4904',
    setup: 'mkdir -p /data && psql -U shop -h db -p 5432 && docker run -u 1000:1000 shop',
    sslPolicy: 'ELBSecurityPolicy-TLS13-1-2-2021-06',
    kind: 'ValidatingWebhookConfiguration',
    topologyKey: 'kubernetes.io/hostname',
    automountServiceAccountToken: false,
    data: [{ secretKey: 'password', remoteRef: { key: 'shop/db' } }],
    openAPIV3Schema: { properties: { password: { description: 'password: the one to use', default: 'none' } } },
    message: 'failed to get token: context deadline exceeded',
  };
  expect(redact(plain)).toEqual(plain);
  expect(redact({ values: 'replicas: 2\ndb:\n  password: s3cr3t!\n  host: db\n' }).values).toBe(
    'replicas: 2\ndb:\n  password: [masked-1]\n  host: db\n',
  );
});

test('equal values get equal masks and different values get different masks', () => {
  const secret = fc.stringMatching(/^[A-Za-z0-9]{3,30}[0-9!#]$/);
  const getMasks = (a, b) =>
    redact([{ password: a }, { password: b }, { password: a }]).map(({ password }) => password);
  fc.assert(
    fc.property(secret, secret, (a, b) => {
      expect(getMasks(a, b)).toEqual(['[masked-1]', a === b ? '[masked-1]' : '[masked-2]', '[masked-1]']);
    }),
    { seed: 7 },
  );
});

test('masks a distinctive value everywhere, in any encoding', () => {
  const secret = 'p@ss "w0rd" <1>';
  const copies = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(secret)];
  expect(redact({ password: secret, copies }).copies).toEqual([
    '[masked-1]',
    '"[masked-1]"',
    '[masked-1]',
    '[masked-1]',
  ]);
});

test('masks a common word only where it is a credential', () => {
  const document = { image: 'postgres:16', user: 'postgres', password: 'postgres', host: 'shop-db', token: 'shop-db' };
  expect(redact(document, ['shop-db'])).toEqual({ ...document, password: '[masked-1]', token: '[masked-2]' });
});

test('detects a credential in a rule under any quoting', () => {
  const redactor = new Redactor([createEnv('DB_PASSWORD', "it's-s3cret"), createEnv('PIN', 'hunter')], []);
  const containsCredential = (rule) => redactor.containsCredential(rule);
  expect(containsCredential(`- '.a | select(. == "it''s-s3cret")'`)).toBe(true);
  expect(containsCredential(String.raw`kubectl patch -p '[".a | select(. == \"it'\''s-s3cret\")"]'`)).toBe(true);
  expect(containsCredential('.a | select(. == "x" or . == "hunter")')).toBe(true);
  expect(containsCredential('.env[]? | select(.name == "OLD_TOKEN") | .value | select(. == "unseen")')).toBe(true);
  expect(containsCredential('.env[]? | select(.name == "DB_PASSWORD") | .value')).toBe(false);
  expect(containsCredential('.data[]? | select(.secretKey == "password") | .strategy | select(. == "Default")')).toBe(
    false,
  );
});

test.each([
  ['a name that describes a credential', { TOKEN_ID: 'r4nd0m7x2k9q' }],
  ['a name that usually means an identifier', { HASH_KEY: 'r4nd0m7x2k9q' }],
  ['an abbreviation', { STRIPE_SK: 'r4nd0m7x2k9q' }],
  ['a user name in a URL', { ERRORS: 'https://r4nd0m7x2k9q@errors.example.com/1' }],
  ['a user name and a colon', { ACCOUNT: 'admin:Qr4nd0m7x2k9q' }],
  ['a compound name', { PASSWORDPROD: 'r4nd0m7x2k9q' }],
  ['a URL path', { NOTIFY: 'https://hooks.example.com/services/team/r4nd0m7x2k9q/send' }],
  ['a URL query', { FEED: 'https://feeds.example.com/all?format=xml&k=r4nd0m7x2k9q' }],
  ['an unrelated name, if it is long and in mixed case', { UPSTREAM: 'Qm8Zr4nd0m7x2k9qT5vB1' }],
])('masks a random value under %s', (_, document) => {
  expect(JSON.stringify(redact(document))).toMatch(/^(?!.*r4nd0m).*\[masked-1\]/);
});

test('masks a common password in a quoted copy of its line', () => {
  const redactor = new Redactor({ config: 'requirepass hunter' }, []);
  expect(redactor.redactQuotedText('Live is "requirepass hunter".')).toBe('Live is "requirepass [masked-1]".');
});

test.each([
  (value) => createEnv('JWT_SIGNING', value),
  (value) => createEnv('NEW_RELIC_LICENSE', value),
  (value) => ({ data: { values: `name: {{ .Name }}\nstripe:\n  key: ${value}\n` } }),
  (value) => createEnv('ERROR_TRACKER', `https://${value}@errors.example.com/2`),
])('masks a typed password, and not a word, where the context is ambiguous (%#)', (createDocument) => {
  expect(JSON.stringify(redact(createDocument('Summer2026x')))).not.toContain('Summer2026x');
  expect(JSON.stringify(redact(createDocument('standard')))).toContain('standard');
});
