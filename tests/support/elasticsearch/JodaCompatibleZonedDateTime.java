package org.elasticsearch.painless;

/** Painless names this type of OpenSearch's, which Elasticsearch has dropped. Nothing implements it. */
public interface JodaCompatibleZonedDateTime {
    java.time.ZonedDateTime getZonedDateTime();
}
