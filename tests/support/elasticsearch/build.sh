#!/usr/bin/env bash
# Make a Painless module for Elastic's minimal build, which has none: OpenSearch 2.19's, renamed and compiled against it.
# Usage, in an empty folder: build.sh VERSION SERVER_FOLDER JDK_FOLDER. The module is left in ./lang-painless.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
version=$1 server=$2 jdk=$3
dependency() { mvn -q -B "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:$1" "${@:2}"; }

cp "$here/pom.xml" .
dependency copy-dependencies -DoutputDirectory=lang-painless
mkdir src classes
for name in lang-painless opensearch-scripting-painless-spi; do
  dependency copy "-Dartifact=org.opensearch.plugin:$name:2.19.6:jar:sources" -DoutputDirectory=.
  (cd src && "$jdk/bin/jar" xf "../$name-2.19.6-sources.jar" org)
done

mv src/org/opensearch src/org/elasticsearch
painless=src/org/elasticsearch/painless
rm -r $painless/{action,PainlessPlugin.java,api/Json.java} $painless/spi/org.opensearch.*.txt
find $painless -type f -exec sed -i -E '
  s/org\.opensearch/org.elasticsearch/g
  s#org/opensearch#org/elasticsearch#g
  s/core\.common\.breaker/common.breaker/
  s/common\.SuppressForbidden/core.SuppressForbidden/
  /^import .*(CollectionUtils|BootstrapInfo|SpecialPermission);/d
  /SpecialPermission\.check/d
  s/CollectionUtils\.copyMap/Map.copyOf/
  s#BootstrapInfo\.UNTRUSTED_CODEBASE#"/untrusted"#
  s/elasticsearch\.script\.JodaCompatible/elasticsearch.painless.JodaCompatible/' {} +
# Of the server's classes, scripts may use only those that ours need, and that Elastic's own list allows too.
awk '/^class /{keep = ($2 !~ /\./ || $2 ~ /api\.Debug|DocValues\$Strings|lookup\.FieldLookup|util\.BytesRef/)} keep' \
  $painless/spi/org.opensearch.txt >$painless/spi/org.elasticsearch.txt
rm $painless/spi/org.opensearch.txt
cp "$here"/*.java $painless/
if [[ $version == 8.* ]]; then
  sed -i 's/config, project)/config)/' $painless/Scripting.java
fi

find src -name '*.java' >sources
"$jdk/bin/javac" -nowarn -proc:none --release 21 -cp "$server/lib/*:lang-painless/*" -d classes @sources
cp $painless/spi/*.txt classes/org/elasticsearch/painless/spi/
"$jdk/bin/jar" cf lang-painless/painless.jar -C classes .
printf 'ALL-UNNAMED:\n  - create_class_loader\n' >lang-painless/entitlement-policy.yaml
cat >lang-painless/plugin-descriptor.properties <<END
name=lang-painless
description=For tests only
version=$version
elasticsearch.version=$version
java.version=21
classname=org.elasticsearch.painless.Root
END
