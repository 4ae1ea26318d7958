<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>
  <groupId>com.example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>

  <properties>
    <java.version>25</java.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>shop</finalName>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>

      <!-- The two plugins to copy: `mvn verify` unpacks the jar, trains it, and fails on a poor cache. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <id>unpack</id>
            <phase>package</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <commandlineArgs>-Djarmode=tools -jar target/shop.jar extract --force --destination target/app</commandlineArgs>
            </configuration>
          </execution>
          <!-- The JVM compares the time of each jar, and Jib gives every file this one. -->
          <execution>
            <id>set-times</id>
            <phase>package</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>find</executable>
              <commandlineArgs>target/app -name *.jar -exec touch -d 1970-01-01T00:00:01Z {} +</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>train</id>
            <phase>integration-test</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>./serve.sh</executable>
              <commandlineArgs>shopping 6000 "${java.home}/bin/java" -XX:AOTCacheOutput=target/app/shop.aot -Xlog:aot:file=target/training.log -jar target/app/shop.jar</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>local.aotscope</groupId>
        <artifactId>aotscope-maven-plugin</artifactId>
        <version>0.1.0</version>
        <configuration><cache>target/app/shop.aot</cache></configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals><goal>report</goal><goal>check</goal></goals>
          </execution>
        </executions>
      </plugin>

      <!-- `mvn jib:buildTar` makes an image of the trained service. base.sh stands in for a base image with this JDK. -->
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from><image>scratch</image></from>
          <extraDirectories>
            <paths>
              <path><from>target/base</from></path>
              <path><from>target/app</from><into>/application</into></path>
            </paths>
            <permissions>
              <permission><file>/{bin,lib*,usr,opt}/**</file><mode>755</mode></permission>
            </permissions>
          </extraDirectories>
          <container>
            <workingDirectory>/application</workingDirectory>
            <environment>
              <PATH>/opt/java/bin:/bin</PATH>
              <LD_LIBRARY_PATH>/opt/java/lib:/opt/java/lib/server</LD_LIBRARY_PATH>
            </environment>
            <entrypoint>java,-XX:AOTCache=shop.aot,-jar,shop.jar</entrypoint>
          </container>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
