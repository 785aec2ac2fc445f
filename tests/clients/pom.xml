<?xml version="1.0" encoding="UTF-8"?>
<!-- A game that depends on the client, and on nothing else. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>game</groupId>
  <artifactId>game</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>jerboa</groupId>
      <artifactId>jerboa-client</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
