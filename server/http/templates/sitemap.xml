<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for path in paths %}
<url><loc>{{ origin }}{{ path }}</loc></url>
{%- endfor %}
{%- for (id, placed) in pictures %}
<url><loc>{{ origin }}/p/{{ id }}</loc><lastmod>{{ placed }}</lastmod></url>
{%- endfor %}
</urlset>
