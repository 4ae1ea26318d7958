<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Common checks, without the XPath filters that make Google's rules run in a signed jar. -->
<module name="Checker">
  <property name="severity" value="warning"/>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>
    <module name="MethodLength"/>
    <module name="ParameterNumber"/>
    <module name="WhitespaceAfter"/>
    <module name="WhitespaceAround"/>
    <module name="OperatorWrap"/>
    <module name="ModifierOrder"/>
    <module name="RedundantModifier"/>
    <module name="EmptyBlock"/>
    <module name="LeftCurly"/>
    <module name="RightCurly"/>
    <module name="NeedBraces"/>
    <module name="EqualsHashCode"/>
    <module name="HiddenField"/>
    <module name="MagicNumber"/>
    <module name="MissingSwitchDefault"/>
    <module name="FinalClass"/>
    <module name="VisibilityModifier"/>
    <module name="Indentation"/>
    <module name="JavadocMethod"/>
    <module name="JavadocParagraph"/>
    <module name="SummaryJavadoc"/>
  </module>
</module>
