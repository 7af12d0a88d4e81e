//! The part of `<head>` that all of the server's pages share.

use askama::Template;
use tilewall_shared::api::Site;

#[derive(Template)]
#[template(path = "head.html")]
pub struct CommonHead<'a> {
    site: &'a Site,
    /// The URL path from the page to the wall's page. It is `/`, except in a static export.
    root: &'a str,
}

impl<'a> CommonHead<'a> {
    pub fn new(site: &'a Site, root: &'a str) -> Self {
        Self { site, root }
    }

    /// Returns the query of the logo's URL, which makes browsers fetch the icons of a new logo.
    fn logo_version(&self) -> &str {
        let logo = self.site.logo.as_deref().unwrap_or_default();
        logo.find('?').map_or("", |start| &logo[start..])
    }
}
