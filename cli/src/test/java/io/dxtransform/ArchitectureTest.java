package io.dxtransform;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.INTERFACES;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.sql.DriverManager;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Maven keeps the modules in order. These rules do the same for their packages. */
class ArchitectureTest {
  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.dxtransform", "com.alibaba.datax");

  private static final String[] PLANNER =
      Stream.of(
              "lexer syntax catalog copy dialect protection listing guard plan planner".split(" "))
          .map(name -> "io.dxtransform." + name + "..")
          .toArray(String[]::new);

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.dxtransform.(**)").should().beFreeOfCycles().check(SHIPPED);
  }

  @Test
  void theEntryPointsNeedOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("io.dxtransform")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("io.dxtransform", "java..", "javax.sql", "org.jspecify..")
        .check(SHIPPED);
  }

  @Test
  void nothingDependsOnTheEntryPointsWhichThePrivateLoaderCannotSee() {
    onlyUsedBy("io.dxtransform");
  }

  @Test
  void nothingDependsOnTheCommandLine() {
    onlyUsedBy("io.dxtransform.cli..");
  }

  @Test
  void onlyTheCommandLineDependsOnTheJdbcObjects() {
    onlyUsedBy("io.dxtransform.jdbc..", "io.dxtransform.cli..");
  }

  /** The rest of the product runs on Java 8, which cannot load the gateway's classes. */
  @Test
  void onlyTwoCommandsDependOnTheGateway() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.dxtransform.gateway..")
        .and()
        .haveNameNotMatching(".*[.]cli[.](Serve|User)Command.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.dxtransform.gateway..")
        .check(SHIPPED);
  }

  /** It may throw SQLException, and name types by their JDBC codes. */
  @Test
  void thePlannerTouchesNoJdbcObject() {
    noClasses()
        .that()
        .resideInAnyPackage(PLANNER)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.sql", "javax.sql..")
                .and(INTERFACES)
                .or(equivalentTo(DriverManager.class)))
        .check(SHIPPED);
  }

  @Test
  void onlyTheAdapterDependsOnCalcite() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.dxtransform.calcite..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.calcite..")
        .check(SHIPPED);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            SHIPPED.stream()
                .filter(type -> type.isTopLevelClass() && type.getPackageName().startsWith("io."))
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  /** A host may bring its own version of one. The gateway has no host. */
  @Test
  void noCodeIsTiedToABundledDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.dxtransform.gateway..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.h2..", "org.postgresql..")
        .check(SHIPPED);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(SHIPPED.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(javaPackage -> !javaPackage.isAnnotatedWith(NullMarked.class))
        .isEmpty();
  }

  private static void onlyUsedBy(String used, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackage(used)
        .and()
        .resideOutsideOfPackages(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(SHIPPED);
  }
}
