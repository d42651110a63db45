<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title type="text">{{ game.name }}: results</title>
<updated>{{ updated.isoformat(timespec="seconds") }}</updated>
<author><name>{{ game.name }}</name></author>
<generator>Nomic Scribe</generator>
<link rel="self" href="feed.xml"/>
<link rel="alternate" type="text/html" href="index.html"/>
{% for id, result in results %}
<entry>
<id>{{ id }}</id>
<title type="text">{{ result.title }}</title>
<updated>{{ result.at.isoformat(timespec="seconds") }}</updated>
<link rel="alternate" type="text/html" href="{{ result.address }}"/>
<content type="text">{{ plain(result.texts, " · ") }}</content>
</entry>
{% endfor %}
</feed>
