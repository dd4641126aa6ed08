//! Refreshes the token of kubectl's `oidc` auth provider.
//!
//! kube can do that too, but it does not save the result. Many providers replace the refresh token on each use, and
//! kubectl would be logged out.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hyper::header::CONTENT_TYPE;
use hyper::{Request, Uri};
use jiff::Timestamp;
use kube::{Client, Config};
use serde_json::Value;

use super::{kubeconfig, proxy};
use crate::client::request::send;

/// A token with less time left than this might not last until the first request.
const MARGIN_SECONDS: i64 = 10;

/// `user` is an entry of the kubeconfig at `path`. Both get the new tokens.
pub(super) async fn refresh_if_expired(user: &mut Value, path: &Path) -> Result<()> {
    let provider = user["auth-provider"].clone();
    let setting = |key: &str| provider["config"][key].as_str().filter(|text| !text.is_empty());
    let is_valid = |token| expiry(token).is_none_or(|end| end > Timestamp::now().as_second() + MARGIN_SECONDS);
    if provider["name"] != "oidc" || setting("id-token").is_some_and(is_valid) {
        return Ok(());
    }
    let required = |key| setting(key).with_context(|| format!("the user has no {key}; log in again"));
    let (refresh_token, issuer) = (required("refresh-token")?, required("idp-issuer-url")?);
    let authorities =
        kubeconfig::certificates(setting("idp-certificate-authority-data"), setting("idp-certificate-authority"))?;

    let call = async |url: &str, form: Option<String>| {
        let url: Uri = url.parse()?;
        let mut config = Config::new(
            format!("{}://{}", url.scheme_str().unwrap_or("https"), url.authority().context("a URL has no host")?)
                .parse()?,
        );
        (config.proxy_url, config.root_cert) = (proxy::for_server(&url, None)?, authorities.clone());
        if let Some(secret) = setting("client-secret").filter(|_| form.is_some()) {
            let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            (config.auth_info.username, config.auth_info.password) =
                (setting("client-id").map(encoded), Some(encoded(secret).into()));
        }
        let request = Request::builder().method(if form.is_some() { "POST" } else { "GET" });
        let request = request
            .uri(url.path_and_query().map_or("/", |it| it.as_str()))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let client = Client::try_from(config)?;
        let answer = send(client.request::<Value>(request.body(form.unwrap_or_default().into_bytes())?)).await;
        answer.with_context(|| format!("asking {url}"))
    };
    let discovery = call(&format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/')), None).await?;
    let endpoint = discovery["token_endpoint"].as_str().context("the issuer names no token_endpoint")?;
    let fields =
        [("grant_type", "refresh_token"), ("refresh_token", refresh_token), ("client_id", required("client-id")?)];
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    let tokens = call(endpoint, Some(form)).await?;
    let id_token = tokens["id_token"].as_str().context("the issuer sent no id_token")?;
    user["auth-provider"]["config"]["id-token"] = id_token.into();

    let replacements = [(setting("id-token"), Some(id_token)), (Some(refresh_token), tokens["refresh_token"].as_str())];
    save(path, replacements.into_iter().filter_map(|(old, new)| old.zip(new)))
        .with_context(|| format!("cannot save the new tokens in {}", path.display()))
}

fn expiry(token: &str) -> Option<i64> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_i64()
}

/// Replaces the values in the text, which keeps the file's comments and layout.
fn save<'a>(path: &Path, replacements: impl Iterator<Item = (&'a str, &'a str)>) -> Result<()> {
    let mut text = fs::read_to_string(path)?;
    for (old, new) in replacements {
        let value =
            regex_lite::Regex::new(&format!(r#"(-token"?:\s*)["']?{}["']?([\s,}}]|$)"#, regex_lite::escape(old)))?;
        text = value
            .replace_all(&text, |found: &regex_lite::Captures<'_>| {
                format!("{}{}{}", &found[1], Value::from(new), &found[2])
            })
            .into_owned();
    }
    Ok(fs::write(path, text)?)
}
