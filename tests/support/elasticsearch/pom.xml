<!-- What Painless needs beside the server. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>yrank-enricher</groupId>
  <artifactId>painless-for-tests</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.antlr</groupId><artifactId>antlr4-runtime</artifactId><version>4.13.1</version></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-util</artifactId><version>9.7</version></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId><version>9.7</version></dependency>
  </dependencies>
</project>
