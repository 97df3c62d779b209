package io.dxtransform.source;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A URL of MySQL's Connector/J, in the terms of MariaDB's driver. The two share most options, but
 * give {@code useSSL} different meanings and have different defaults for TLS.
 *
 * <pre>
 * jdbc:mysql://db/shop?useSSL=true&amp;verifyServerCertificate=true
 * jdbc:mariadb://db/shop, with sslMode=VERIFY_CA
 * </pre>
 */
final class ConnectorJUrl {
  private static final String PREFERRED = "PREFERRED";

  private final String url;
  private final Map<String, Object> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final String sslMode;

  ConnectorJUrl(String given, Properties properties) {
    url = "jdbc:mariadb:" + StringUtils.substringBetween(given + "?", "jdbc:mysql:", "?");
    for (String option : StringUtils.split(StringUtils.substringAfter(given, "?"), '&')) {
      options.put(
          StringUtils.substringBefore(option, "="),
          decode(StringUtils.substringAfter(option, "=")));
    }
    // To Connector/J, a property overrules the URL.
    properties.forEach((name, value) -> options.put(name.toString(), value));
    sslMode = takeSslMode();
    rename("enabledTLSProtocols", "enabledSslProtocolSuites");
    rename("tlsVersions", "enabledSslProtocolSuites");
    rename("enabledSSLCipherSuites", "enabledSslCipherSuites");
    rename("tlsCiphersuites", "enabledSslCipherSuites");
    rename("serverRSAPublicKeyFile", "serverRsaPublicKeyFile");
    options.putIfAbsent("allowLocalInfile", "false");
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value, "UTF-8");
    } catch (UnsupportedEncodingException | IllegalArgumentException e) {
      return value;
    }
  }

  /** The older options count only where there is no {@code sslMode}. */
  private String takeSslMode() {
    Object mode = options.remove("sslMode");
    Object use = options.remove("useSSL");
    boolean verify = isTrue(options.remove("verifyServerCertificate"));
    boolean require = isTrue(options.remove("requireSSL"));
    if (mode != null) {
      return mode.toString().toUpperCase(Locale.ROOT);
    } else if (use != null && !isTrue(use)) {
      return "DISABLED";
    }
    return verify ? "VERIFY_CA" : require ? "REQUIRED" : PREFERRED;
  }

  private static boolean isTrue(@Nullable Object value) {
    return String.valueOf(value).matches("(?i)true|yes");
  }

  private void rename(String from, String to) {
    Object value = options.remove(from);
    if (value != null) {
      options.put(to, value);
    }
  }

  String url() {
    return url;
  }

  /** Whether it asks for TLS where the server has it, and for none otherwise. */
  boolean prefersTls() {
    return sslMode.equals(PREFERRED);
  }

  /** The options for a server with or without TLS. */
  Properties properties(boolean serverHasTls) {
    Properties properties = new Properties();
    properties.putAll(options);
    properties.put("sslMode", !prefersTls() ? sslMode : serverHasTls ? "REQUIRED" : "DISABLED");
    return properties;
  }
}
