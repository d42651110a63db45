(globalThis.records ??= []).push(
{% for each in records %}
{{ dict(each, texts=plain(each.texts, " · ")) | tojson }},
{% endfor %}
);
