#!/bin/sh
# Usage: spdx.sh NAME VERSION DATE < PACKAGES
# Describes a release in SPDX 2.3. Each line of PACKAGES is a Debian source package and its version.
set -eu

packages=$(cat)
cat <<END
SPDXVersion: SPDX-2.3
DataLicense: CC0-1.0
SPDXID: SPDXRef-DOCUMENT
DocumentName: $1
DocumentNamespace: https://spdx.org/spdxdocs/$1-$(echo "$3 $packages" | sha256sum | cut -c 1-32)
Creator: Tool: ketch-$2
Created: $3
Relationship: SPDXRef-DOCUMENT DESCRIBES SPDXRef-ketch

PackageName: ketch
SPDXID: SPDXRef-ketch
PackageVersion: $2
PackageDownloadLocation: NOASSERTION
FilesAnalyzed: false
PackageLicenseDeclared: MIT
END

echo "$packages" | while read -r name version; do
	id=$(printf %s "$name" | tr -c 'a-z0-9.' -)
	cat <<END

PackageName: $name
SPDXID: SPDXRef-$id
PackageVersion: $version
PackageSupplier: Organization: Debian
PackageDownloadLocation: NOASSERTION
FilesAnalyzed: false
PackageLicenseDeclared: NOASSERTION
PackageLicenseComments: <text>The terms are in share/doc/ketch/licences/$name.</text>
ExternalRef: PACKAGE-MANAGER purl pkg:deb/debian/$name@$(echo "$version" | sed 's/+/%2B/g')?arch=source
Relationship: SPDXRef-ketch CONTAINS SPDXRef-$id
END
done
