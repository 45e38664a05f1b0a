import type { Span } from '#lib/utils/spans.ts';
import { classifyName, CREDENTIAL_NAME_HINT } from './names.ts';
import { getSecretSpan } from './patterns.ts';
import { isCredentialLikeText } from './values.ts';

// A syntax is a prefix pattern and a value pattern. The value's `secret` group is masked. If the prefix has a `name`
// group, that name decides. Repetition is bounded, so matching takes linear time on long lines.
type Syntax = [prefix: string, value: string];

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{1,100})`;
const QUOTE = String.raw`\\{0,7}["']`;
const QUOTED_VALUE = String.raw`(?<quote>${QUOTE})(?<secret>(?:''|\\.|[^\n]){0,4000}?)(?<!\\)\k<quote>(?!')`;
const BARE_VALUE = String.raw`(?<secret>[^\s"'\\{[|>&][^\s"']{0,4000})`;
const REST_OF_LINE = String.raw`(?<secret>[^\s"'{[|>&](?:[^\n]*\S)?)`;
const NAME_AT_LINE_START = String.raw`^[ \t#]{0,80}(?:- |export )?(?<name>[\w.][\w.-]{0,100})[ \t]{0,20}`;
/** Precedes the last word of a line in multi-line text. A single line is more likely a caption: `Secret billing`. */
const BEFORE_LAST_WORD = String.raw`[ \t]+(?=(?:"[^"\n]*"|'[^'\n]*'|\S+);?[ \t\r]*(?:\n|$(?<=\n.{0,4200})))`;
const FLAG = String.raw`(?<![\w-])--?(?<name>[a-zA-Z][\w.-]{0,100})`;
/** Words that follow a flag which a sentence only mentions. */
const PROSE_WORDS = 'or|and|to|is|are|was|has|does|must|needs|with|if|for|in|instead|flag|option';
const NAME_VALUE_PAIR = String.raw`\b[Nn]ame(?:${QUOTE})?: ?(?:${QUOTE})?(?<name>[\w.-]{1,100})(?:${QUOTE})?(?:,|\s|\\n){1,40}(?:${QUOTE})?[Vv]alue(?:${QUOTE})?: ?`;
/** Further arguments of one command, across line continuations. */
const ARGUMENTS = String.raw`(?:[^\n;|&]|\\\n){0,200}?`;
const SPACE = String.raw`(?:[ \t]|\\\n){1,40}`;
const NOT_A_PORT_OR_FLAG = String.raw`(?!-|\d{1,5}(?::\d{1,5})?(?![^\s"']))`;

const withAnyQuoting = (prefix: string): Syntax[] => [
  [prefix, QUOTED_VALUE],
  [prefix, BARE_VALUE],
];

/** Assignments in configuration files, flags and error messages. */
const NAMED_SYNTAXES: Syntax[] = [
  [String.raw`${NAME}(?:${QUOTE})?\]?[ \t]{0,20}(?:=>|:=|[=!]==?|[:=])[ \t]{0,20}`, QUOTED_VALUE],
  // A fallback in code or a template: `getenv("A", "x")`, `env.A || "x"`, `.Values.a | default "x"`.
  [
    String.raw`${NAME}(?:${QUOTE})?[ \t]{0,20}[:=][^\n,:]{1,100}?(?:\(${QUOTE}\w{1,100}${QUOTE}, ?(?:default=)?| (?:\|\||\?\?|\?:|or|\| default) )`,
    QUOTED_VALUE,
  ],
  [String.raw`${NAME_AT_LINE_START}(?:=|:[ \t])[ \t]{0,20}`, REST_OF_LINE],
  // After `=`, these characters are not YAML indicators.
  [String.raw`${NAME_AT_LINE_START}=[ \t]{0,20}`, String.raw`(?<secret>[{[|>&][^\n]*\S)`],
  [
    String.raw`${NAME_AT_LINE_START}=[ \t]{0,20}`,
    String.raw`(?<quote>"{3}|'{3})\s*(?<secret>[^]{1,4000}?)\s*\k<quote>`,
  ],
  // Directives, as in Redis, Fluent Bit and nginx.
  ...withAnyQuoting(String.raw`^[ \t]{0,80}(?<name>[\w.-]{1,100})${BEFORE_LAST_WORD}`),
  ...withAnyQuoting(
    String.raw`^[ \t]{0,80}(?:[a-z]{1,20}_[a-z_]{1,40}|ENV|SetEnv)[ \t]{1,20}(?<name>[\w.-]{1,100})${BEFORE_LAST_WORD}`,
  ),
  [String.raw`\w\( ?${QUOTE}(?<name>[\w.-]{1,100})${QUOTE}, ?`, QUOTED_VALUE],
  [String.raw`\b(?:name|key)=${QUOTE}(?<name>[\w.-]{1,100})${QUOTE}\s{1,80}value=`, QUOTED_VALUE],
  // In "failed to get token: context deadline exceeded", the lowercase words are not a value.
  // `[secretKey=password]` selects a list item in a field path.
  [String.raw`${NAME}(?:${QUOTE})?(?:(?<!\[secretKey)=|: (?![a-z]+ [a-z"']|Bearer |Basic |Token ))`, BARE_VALUE],
  // Go prints a struct as `{Password:x}`, but `external-secrets:/Secret:shop/db` is a tracking id.
  [String.raw`(?<![^\s{[("',=])(?<name>[\w-]{1,100})(?:${QUOTE})?:(?!//|\(\*|[\w.-]{0,253}/\w{1,63}:)`, BARE_VALUE],
  [String.raw`${FLAG}${SPACE}(?!--|(?:${PROSE_WORDS})\b[ ,.])`, BARE_VALUE],
  [String.raw`${FLAG}(?:${SPACE}|${QUOTE}, ?)`, QUOTED_VALUE],
  // `aws configure set NAME VALUE`, `npm config set NAME VALUE`, `git config NAME VALUE`.
  ...withAnyQuoting(String.raw`\b(?:(?:config|configure|CONFIG) (?:set|SET)|git config) \S{0,200}?${NAME} `),
  [String.raw`^[ \t]{0,80}(?<name>requirepass|masterauth|\w{0,40}[Pp]assw(?:or)?d)[ \t]+(?=\S+[ \t]*$)`, BARE_VALUE],
  // In an INI section, as opposed to YAML, `key` is not a label key.
  ...withAnyQuoting(String.raw`^[ \t]{0,80}key[ \t]{1,20}=[ \t]{0,20}`),
  // .netrc
  [String.raw`\blogin[ \t]+\S{1,100}\s{1,80}password[ \t]+`, BARE_VALUE],
  [String.raw`\b(?:PASSWORD|PSK|password|passphrase|token|[Aa][Pp][Ii] key) (?:is |= ?N)?`, QUOTED_VALUE],
  [String.raw`\b(?:password|token) (?:is )?(?=[\w.~+/=-]{0,200}\d)`, String.raw`(?<secret>[\w.~+/=-]{12,})`],
  [
    String.raw`<(?<name>[\w.-]{1,100})(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[)?`,
    String.raw`(?<secret>[^<\s][^<\n]{0,4000}?)(?:\]\]>)?\s{0,80}</`,
  ],
  [
    String.raw`(?:\b(?:name|key)=${QUOTE}|<name>)(?<name>[\w.-]{1,100})(?:${QUOTE}>(?:\s{0,80}<value>)?|</name>\s{0,80}<value>)`,
    String.raw`(?<secret>[^<\s][^<\n]{0,4000})</`,
  ],
  // A TOML array, and a value in braces in an ODBC connection string.
  [String.raw`${NAME_AT_LINE_START}=[ \t]{0,20}\[\s{1,80}`, String.raw`(?<secret>["'][^\]]{1,4000}["'])`],
  [String.raw`;${NAME}=\{(?!\{)`, String.raw`(?<secret>(?:[^}\n]|\}\}){1,500})`],
  ...withAnyQuoting(NAME_VALUE_PAIR),
  // The value can also precede the name, in YAML and in XML.
  ...withAnyQuoting(String.raw`- value: (?=[^\n]{1,500}\s{1,80}name: ["']?(?<name>[\w.-]{1,100}))`),
  [String.raw`\bvalue=(?=[^<>]{2,500}\s(?:name|key)=["'](?<name>[\w.-]{1,100}))`, QUOTED_VALUE],
  // A connection string with spaces, a form field in brackets, and a dotted key in a properties file.
  [String.raw`; ?${NAME} {1,20}= {0,20}`, String.raw`(?<secret>[^\s;"'][^;\n]{0,500})`],
  [String.raw`\w\[(?<name>[\w.-]{1,100})\]=`, BARE_VALUE],
  [String.raw`^(?<name>[\w-]{1,100}\.[\w.-]{1,100}):(?!//|\d{1,5}\b|[\w.-]{0,253}/\w{1,63}:)`, BARE_VALUE],
  // A value on the next line: after a line continuation, or as a block scalar in a template that does not parse.
  [
    String.raw`${NAME_AT_LINE_START}(?:[:=] ?\\|: [|>][+-]?)[ \t\r]{0,20}\n[ \t]{1,80}(?![\w.-]{1,100}:\s)`,
    REST_OF_LINE,
  ],
  // Commands that take a name and then its value.
  ...withAnyQuoting(
    String.raw`\b(?:setx|setenv|set -[a-zA-Z]{1,4}|config (?:create|update)(?: \S{1,100}){0,12}?) (?=[A-Za-z]{1,40}_)${NAME} `,
  ),
  // Any attribute of an HCL block of credentials.
  [String.raw`= ?(?=")(?<=\b(?:tokens|secrets|passwords) (?:= )?\{[^{}]{1,1000})`, QUOTED_VALUE],
  // An Erlang term.
  [String.raw`\{${NAME}, ?(?:<<)?`, QUOTED_VALUE],
];

/** Commands that take a password in a short flag, as a positional argument or on standard input. */
const COMMAND_SYNTAXES: Syntax[] = [
  String.raw`\b(?:login|sshpass|mongo\w{0,8}|cqlsh|cypher-shell|nats|user(?:add|mod)|amqp-\w{1,10}|7za?)\b${ARGUMENTS}\s-p(?:=|${SPACE})?`,
  String.raw`\s(?:-[uU]|--user(?:name)?)[ =]${ARGUMENTS}\s-[pP](?:=|${SPACE})${NOT_A_PORT_OR_FLAG}`,
  String.raw`\s-[pP](?:=|${SPACE})${NOT_A_PORT_OR_FLAG}(?=${ARGUMENTS}\s(?:-[uU]|--user(?:name)?)[ =])`,
  String.raw`\b(?:mysql\w{0,8}|mariadb)\b${ARGUMENTS}\s-p`,
  String.raw`\bmysqladmin\b${ARGUMENTS}\spassword `,
  String.raw`\b(?:redis|valkey|keydb)-cli\b${ARGUMENTS}\s-a${SPACE}`,
  String.raw`\b(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip)\b${ARGUMENTS}\s-P(?:${SPACE})?`,
  String.raw`\bldap[a-z]{2,10}\b${ARGUMENTS}\s-w${SPACE}`,
  String.raw`\bopenssl\b${ARGUMENTS}\s(?:-k |-pass(?:in|out)? pass:)`,
  String.raw`(?:\s-[uU]|--user|--proxy-user|--auth)[ =]["']?[\w.@\\-]{1,100}[:%,](?!\d{1,5}(?!\S))`,
  String.raw`\bcurl\b${ARGUMENTS}\s-[a-zA-Z]{0,10}u ?["']?[\w.@\\-]{1,100}:`,
  String.raw`\bmosquitto_passwd(?: -\w{1,10}){1,5} \S{1,200} \S{1,100} `,
  String.raw`\b(?:secret (?:set|put) \S{1,100} (?:--body |-b )?|(?:add-)?authtoken |ConvertTo-SecureString (?:-String )?|net user \S{1,100} )(?![-/])`,
  String.raw`\b(?:vault|bao) (?:login|operator unseal)(?: -\S{1,100}){0,5} (?!-|\w{1,40}=)`,
  String.raw`\brabbitmqctl (?:add_user|change_password|authenticate_user) \S{1,100} `,
  String.raw`\bmc (?:alias set|config host add|admin user add) \S{1,100} (?:\w{1,10}://\S{1,300} )?\S{1,100} `,
  String.raw`\bhtpasswd(?: -\w{1,10}){1,5} (?:\S{0,200}[./]\S{1,100} )?[^\s-]\S{0,100} `,
  String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?=\S{1,500} ?\|${ARGUMENTS}(?:-stdin|passwd\b(?<!/passwd)|sudo -S|\bkinit\b|\blogin\b))`,
  String.raw`\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|identified by) `,
  String.raw`\b(?:redis|valkey|keydb)-cli\b${ARGUMENTS}\s(?:AUTH|auth) (?:[\w-]{1,100} (?=[^\s;|&>]))?`,
  String.raw`\bsnmp[a-z]{3,10}\b${ARGUMENTS}\s-[cAX]${SPACE}`,
  String.raw`\bssh-keygen\b${ARGUMENTS}\s-N${SPACE}`,
  String.raw`\binflux\b${ARGUMENTS}\s-t${SPACE}`,
  String.raw`--from-literal(?<!\b(?:configmap|cm) [^;|&]{0,500})[= ]["']?[\w.-]{1,253}=`,
  String.raw` [\w.-]{1,100}=(?<=\b(?:vault|bao) kv (?:put|patch) [^\n;|&]{1,500})(?<! -[\w-]{1,100}=)`,
  String.raw`\becho(?: -n)? (?=\S{1,500} ?>>? ?\S{0,200}(?:pass|secret|token)[\w.-]{0,40}(?![^\s;"']))`,
  String.raw`\.(?:auth|changeUserPassword)\(${QUOTE}[\w.@-]{1,100}${QUOTE}, ?`,
  String.raw`(?:-stdin|chpasswd|\bkinit|\blogin)\b${ARGUMENTS}<<< ?`,
  String.raw`\bSET PASSWORD(?: FOR \S{1,200})? ?= ?`,
  String.raw` (?:re)?set-(?:\w{1,20}-)?password (?!-)`,
].flatMap(withAnyQuoting);

/** Formats in which only its position identifies a password. */
const POSITIONAL_SYNTAXES: Syntax[] = [
  // .pgpass
  [
    String.raw`^[\w.*-]{1,253}:(?:\d{4,5}|\*):[a-zA-Z*][\w-]{0,62}:[a-zA-Z*][\w.@-]{0,62}:`,
    String.raw`(?<secret>\S{1,500})`,
  ],
  // PgBouncer's userlist.txt
  [String.raw`^"[\w.@-]{1,100}" (?="[^\n]{1,500}"[ \t\r]*$)`, QUOTED_VALUE],
  // A Redis ACL rule
  [String.raw` >(?<=\b(?:user|SETUSER) \S{1,100} (?:on|off)\b[^\n]{0,500})`, BARE_VALUE],
  // A user of a JAAS login module
  [String.raw`\buser_[\w.-]{1,100}=(?<=(?:LoginModule|Server \{)[^;]{1,1000})`, QUOTED_VALUE],
  // Spring Security's `user=password,ROLE_NAME`
  [String.raw`^[ \t]{0,80}[\w.@-]{1,100} ?= ?(?!ROLE_)`, String.raw`(?<secret>[^\s,]{1,200}), ?ROLE_`],
  // Postfix's sasl_passwd
  [String.raw`^\[[\w.-]{1,253}\](?::\d{1,5})?[ \t]{1,20}[\w.@-]{1,100}:`, BARE_VALUE],
  // `user:password:uid`, as in /etc/passwd and the user lists of SFTP images
  [
    String.raw`(?<![^\s"'=])[a-z][\w-]{0,31}:(?=[^\s:]{6,200}:(?:e:)?[1-9]\d{3}(?:[:\s]|$))`,
    String.raw`(?<secret>(?=[^\s:]*[A-Z])[^\s:]{6,200})`,
  ],
  // `user=NAME:PASSWORD`. A group, as in `user=www:www`, has no digit.
  [String.raw`\buser(?: add | ?= ?)[a-z][\w.@-]{0,100}:(?=\S{0,200}[a-zA-Z][^\s\w]{0,5}\d)`, BARE_VALUE],
  // HAProxy and Net-SNMP
  [String.raw`\b(?:user \S{1,100} (?:insecure-)?password |stats auth [^\s:]{1,100}:|r[ow]community6? )`, BARE_VALUE],
  // An Oracle connect string
  [String.raw`\b(?:sqlplus|expdp|impdp|sqlldr)(?: -\w{1,10}){0,5} \w{1,100}/`, String.raw`(?<secret>[^\s@]{1,200})`],
  [
    String.raw`(?<![^\s="'])\w{1,100}/(?=[^\s@/]{1,200}@(?://)?[\w.-]{1,253}:\d{4,5}[/:])`,
    String.raw`(?<secret>[^\s@]{1,200})`,
  ],
];

const compileSyntaxes = (syntaxes: Syntax[]) =>
  syntaxes.map(([prefix, value]) => ({ prefix: new RegExp(prefix, 'gm'), value: new RegExp(value, 'dy') }));
const NAMED_MATCHERS = compileSyntaxes(NAMED_SYNTAXES);
const COMMAND_MATCHERS = compileSyntaxes(COMMAND_SYNTAXES);
const POSITIONAL_MATCHERS = compileSyntaxes(POSITIONAL_SYNTAXES);
/** Every entry of `COMMAND_SYNTAXES` contains one of these. */
const COMMAND_HINT =
  /\s-|\||login|unseal|rabbitmqctl|\bmc |identified|^--|-cli | kv |echo |\.auth\(|<<<|password|secret [sp]|authtoken |SecureString|net user/i;
/** Every entry of `POSITIONAL_SYNTAXES` contains one of these. */
const POSITIONAL_HINT =
  /:(?:\d{4,5}|\*)(?:[:/\s]|$)|\buser(?:_| add | ?=)|^\[[\w.-]+\]\S*[ \t]|" "| >|password |stats auth|community|sqlplus|[mx]pdp|sqlldr|, ?ROLE_/m;

const VALUE_LOOKAHEAD_LENGTH = 100;

/** A cheap precondition, which avoids matching a long value after every ambiguous name in `text`. */
function hasCredentialLikeWordAt(text: string, index: number): boolean {
  return isCredentialLikeText(text.slice(index, index + VALUE_LOOKAHEAD_LENGTH));
}

/** Returns the spans of `text` that a credential's name, or a command's password option, introduces. */
export function findCredentialAssignmentSpans(text: string): Span[] {
  const matchers = [
    ...(/[\s:=<(]/.test(text) && CREDENTIAL_NAME_HINT.test(text) ? NAMED_MATCHERS : []),
    ...(COMMAND_HINT.test(text) ? COMMAND_MATCHERS : []),
    ...(POSITIONAL_HINT.test(text) ? POSITIONAL_MATCHERS : []),
  ];
  return matchers.flatMap(({ prefix, value }) => {
    const spans: Span[] = [];
    for (let match = prefix.exec(text); match; match = prefix.exec(text)) {
      const name = match.groups?.name;
      const nameClass = name === undefined ? 'credential' : classifyName(name);
      // The value of any other name is not skipped, because it can contain an assignment: `url=/x?token=…`.
      if (nameClass === 'plain') continue;
      value.lastIndex = prefix.lastIndex;
      if (nameClass === 'ambiguous' && !hasCredentialLikeWordAt(text, prefix.lastIndex)) continue;
      const valueMatch = value.exec(text);
      if (!valueMatch || (nameClass === 'ambiguous' && !isCredentialLikeText(valueMatch.groups?.secret ?? '')))
        continue;
      spans.push(...getSecretSpan(valueMatch));
      prefix.lastIndex = value.lastIndex;
    }
    return spans;
  });
}
