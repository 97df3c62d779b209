<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.dxtransform</groupId>
    <artifactId>dxtransform-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>source</artifactId>
  <description>Reads catalogs and carries plans out over JDBC.</description>

  <dependencies>
    <dependency>
      <groupId>io.dxtransform</groupId>
      <artifactId>planner</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
