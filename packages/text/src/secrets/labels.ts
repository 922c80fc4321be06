import { anyOf } from "../words/lists.js";

// The words that announce a secret, as sources of regular expressions that ignore case.

/** People choose passwords, so a value needn't look random to be one. */
export const PASSWORD_LABEL: string = anyOf(`pass(?:word|wd|phrase|code) pwd passwort kennwort
  mot_de_passe mdp contraseña contrasena senha palavra-passe parola(?:_d'ordine)? parolă wachtwoord
  lösenord adgangskode passord salasana hasło heslo geslo lozinka jelszó şifre(?:si)? kata_sandi mật_khẩu
  парол[ья] κωδικός סיסמ[הא] كلمة_(?:المرور|السر) رمز_عبور पासवर्ड รหัสผ่าน
  密码 密碼 口令 パスワード 暗証番号 비밀번호 패스워드 암호`);

/** Machines make these, so only a random value is one. */
export const TOKEN_LABEL: string =
  anyOf(`secret token psk credentials? (?:recovery|backup|access)_code
  (?:api|app|access|account|auth|secret|private|signing|encryption|master|licen[cs]e|subscription|admin|service)[\\x20\\x5f-]?key
  (?:api|zugangs|geheim)-?schlüssel geheimnis jeton cl[ée]f?_(?:d'api|api|secrète|d'accès) secreto segredo segreto
  (?:clave|chave|chiave)_(?:de_|da_)?(?:api|secreta|acceso|acesso) токен секрет api[\\x20-]ключ
  密钥 密鑰 金鑰 秘钥 令牌 トークン シークレット api\\x20?キー 토큰 시크릿 api\\x20?키`);

/** These have other meanings too, so only a long random value that is no id or hash is a secret. */
export const WEAK_LABEL: string = anyOf(`key pass pw pat auth creds login bearer cookie
  (?:authenticate|(?:log|sign)_in)_(?:with|using|as)
  schlüssel cl[ée]f? clave chave chiave sleutel nyckel klucz klíč anahtarı? ключ`);

/** Tokens and keys that grant nothing, and settings that name a stored secret. */
export const HARMLESS_LABEL: RegExp = new RegExp(
  `(?:${anyOf(`page next continuation pagination idempotency cursor sync resume fencing cancellation design [cx]srf
    verification lock`)}[_ -]?token|\\.svg\\?token|(?:existing|pull|tls)[_-]?secret|` +
    `${anyOf(`public pub publishable site host ssh gpg pgp cache idempotency dedupe? primary foreign partition sort
      row object s3 routing issue project lookup index unique lock map item file message storage redis`)}[_ -]?key)$`,
  "i",
);
