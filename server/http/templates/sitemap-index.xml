<?xml version="1.0" encoding="utf-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for page in pages.clone() %}
<sitemap><loc>{{ origin }}/sitemap.xml?page={{ page }}</loc></sitemap>
{%- endfor %}
</sitemapindex>
