<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.dxtransform</groupId>
    <artifactId>dxtransform-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>planner</artifactId>
  <description>Turns SQL text into a plan or a refusal, without a connection.</description>

  <dependencies>
    <dependency>
      <groupId>io.dxtransform</groupId>
      <artifactId>transform-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
