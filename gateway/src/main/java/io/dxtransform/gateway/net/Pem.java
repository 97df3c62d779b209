package io.dxtransform.gateway.net;

import com.unboundid.asn1.ASN1Element;
import com.unboundid.asn1.ASN1Exception;
import com.unboundid.asn1.ASN1Integer;
import com.unboundid.asn1.ASN1OctetString;
import com.unboundid.asn1.ASN1Sequence;
import io.dxtransform.rules.json.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads certificates and private keys as OpenSSL, certbot and most authorities write them. */
public final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

  private Pem() {}

  /** The file's certificates in order; at least one. It may also hold a key and other text. */
  public static List<X509Certificate> certificates(Path file) throws IOException {
    List<X509Certificate> found = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (MatchResult block : blocks(file, "CERTIFICATE")) {
        found.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw new IOException(file + " holds a damaged certificate: " + e.getMessage(), e);
    }
    return found;
  }

  /** The key of this certificate, from PKCS #8, PKCS #1 (RSA) or SEC 1 (EC). */
  static PrivateKey privateKey(Path file, X509Certificate certificate) throws IOException {
    MatchResult block = blocks(file, "PRIVATE KEY").get(0);
    if (block.group().contains("ENCRYPTED")) {
      throw new IOException(
          file
              + " is under a passphrase. Remove it with: openssl pkey -in "
              + file
              + " -out plain.key");
    }
    PublicKey publicKey = certificate.getPublicKey();
    String mismatch =
        file
            + " is not the key of the first certificate, "
            + certificate.getSubjectX500Principal()
            + ".";
    try {
      byte[] pkcs8 =
          block.group(1).equals("PRIVATE KEY") ? der(block) : toPkcs8(der(block), publicKey);
      PrivateKey key =
          KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (!arePair(key, publicKey)) {
        throw new IOException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException | ASN1Exception | IllegalArgumentException e) {
      throw new IOException(mismatch, e);
    }
  }

  /** PKCS #8 is the older form behind the name of its algorithm, which the public key has too. */
  private static byte[] toPkcs8(byte[] key, PublicKey publicKey) throws ASN1Exception {
    ASN1Element algorithm = ASN1Sequence.decodeAsSequence(publicKey.getEncoded()).elements()[0];
    return new ASN1Sequence(new ASN1Integer(0), algorithm, new ASN1OctetString(key)).encode();
  }

  private static boolean arePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update((byte) 1);
    return signature.verify(signed);
  }

  private static List<MatchResult> blocks(Path file, String kind) throws IOException {
    String text;
    try {
      text = Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new IOException(file + " " + TextFile.explain(e) + ".", e);
    }
    List<MatchResult> blocks =
        BLOCK.matcher(text).results().filter(block -> block.group(1).endsWith(kind)).toList();
    if (blocks.isEmpty()) {
      throw new IOException(file + " has no -----BEGIN " + kind + "----- block. It must be PEM.");
    }
    return blocks;
  }

  private static byte[] der(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }
}
