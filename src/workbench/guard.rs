//! Who may ask: only a page that was opened at the printed address.

use axum::http::{HeaderMap, HeaderName, Uri, header};

/// No script, style or frame but the workbench's own, and nothing of it in another site's page.
pub const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
pub struct Guard {
    pub port: u16,
    pub token: String,
}

impl Guard {
    /// Why a request is refused, if it is. The page has the token in its query, and all else at the start of its path.
    pub fn refusal(&self, uri: &Uri, headers: &HeaderMap) -> Option<&'static str> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        // A browser leaves out the usual port.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let token = match uri.path() {
            "/" => uri.query().and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("token="))),
            path => path.split('/').nth(1),
        };
        if !["127.0.0.1", "localhost"].contains(&name) || port.parse() != Ok(self.port) {
            Some("The workbench answers only at 127.0.0.1 and localhost, on its own port.")
        } else if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            Some("The workbench answers only its own page.")
        } else if !token.is_some_and(|token| self.is_token(token)) {
            Some("Open the whole address that `duelsim serve` printed. It is a new one each time.")
        } else {
            None
        }
    }

    /// It takes as long wherever the two differ.
    fn is_token(&self, text: &str) -> bool {
        let difference = text.bytes().zip(self.token.bytes()).fold(0, |all, (one, other)| all | (one ^ other));
        text.len() == self.token.len() && difference == 0
    }
}
