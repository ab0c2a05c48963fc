"""Model-written templates of the lines that no labelled set has. A word in `«»` is filled in at random."""

import re
import string
from collections.abc import Callable, Sequence
from random import Random

LOGS = """
«date» «time» «LEVEL» [«name»] «Class» - «words»
«date» «time»,«n3» «LEVEL» [«name»-«n1»-«name»-«n1»] «Class» - «words»
«date»T«time».«n3»Z «LEVEL» «name».«name» «Words»
«date»T«time»+00:00 «name»[«name».«n1»]: «words»
«date» «time».«n3»  «LEVEL» «n4» --- [«name»] «name».«name».«Class» : «Words»
[«date» «time»] «name».«LEVEL»: «Words»
[«date» «time»] [«LEVEL»] «Words»
[«time»] [«name»/«LEVEL»]: «Words»
«time».«n3» [«name»] «LEVEL» «name».«Class» - «Words»
«LEVEL» «date» «time» «name» «words»
«LEVEL»:«name».«name»:«Words»
[«LEVEL»] «date» «time» «Words»
«Mon» «n2» «time» «name»«n2» «name»[«n3»]: «Words»
«Mon»  «n1» «time» «name»-«name»«n2» «name»[«n1»]: «Words»
«Mon»  «n1» «time» «name»-«name»«n2» kernel: «words» «n1»-«n1».«n1»: «words»
[«Day» «Mon» «n2» «time» «year»] [«name»:error] [pid «n4»] «Words»
«year»/«n2»/«n2» «time» [error] «n4»#«n1»: *«n2» «words»
«ip» - - [«n2»/«Mon»/«year»:«time» +0000] "GET /«name»/«name» HTTP/1.1" 200 «n4»
[ «n3».«n3»«n3»] «name» «n1»-«n1»: «words»
E«n4» «time».«n3»«n3» «n1» «name».go:«n3»] «Words»
time="«date»T«time»Z" level=info msg="«words»" «name»=«n2»
at «name».«name».«Class».«name»(«Class».java:«n3»)
at «Class».«name» (/«name»/«name».js:«n2»:«n2»)
at «Class».«Class»(String «name») in C:\\«name»\\«Class».cs:line «n2»
File "/«name»/«name».py", line «n3», in «name»
Traceback (most recent call last):
... «n2» more
#«n1» 0x«hex» in «name» () from /«name»/«name».so
«base64»
"""
HEADERS = """
«From»: «Person» < | >
«From»: «Person»
«From»: |
«From»: «Person»; «Person»
«From»: "«Person»" < | >, «Person» < | >
«Sent»: «Day», «n2» «Month» «year» «clock»
«Sent»: «Day», «Month» «n1», «year» «clock» PM
«Sent»: «Day», «n1» «Mon» «year» «time» +0100
«Sent»: «date» «clock»
Content-Type: «name»/«name»; charset=«name»-«n1»
Content-Type: text/plain
Content-Transfer-Encoding: «encoding»
Content-Disposition: attachment; filename="«name».pdf"
X-«Word»-«Word»: «n1».«n1»
MIME-Version: 1.0
Message-ID: < | >
Importance: High
Received: from «name».«name».com ([«ip»]) by «name».«name».net
--«hex»«hex»
-----«Forwarded»-----
---------- «Forwarded» ---------
Begin forwarded message:
##- Please type your reply above this line -##
On «Day», «Mon» «n1», «year» at «clock» AM «Person» < | > wrote:
On «Day», «Mon» «n2», «year» at «clock» PM «Person» < | >
On «Day», «Mon» «n2», «year» at «clock» AM «Person» |
On «Day», «n2» «Month» «year» at «clock», «Person» < | > wrote:
On «date», «Person» wrote:
«On» «n2» «month» «year» «clock», «Person» < | > «wrote»:
Am «date» um «clock» schrieb «Person»:
«wrote»:
«Sent from» «device»
"""
CAPTIONS_AND_DIRECTIVES = """
«time»,«n3» --> «time»,«n3»
«time».«n3» --> «time».«n3» align:start position:«n1»%
«clock».«n3» --> «clock».«n3»
«n2»
«n1»
WEBVTT
Kind: captions
Language: «code»
<«Word» omitted>
<attached: «n4»-«name».jpg>
Page «n1» of «n2»
.. «name»::
.. «name»:: «name»
.. «name»-«name»:: «name»
.. «name»:: «n1».«n1»
.. _«name»:
:«name»: «n1»
:«name»: «name»
«name»::«name»-«name»«n1»[]
[source,«name»]
«name»: «n1»
«name» = «Word»
{| class="«name»"
~~«NOTOC»~~
__«NOTOC»__
<«TITLE» «words» «n2»%>
!«name»-«n1».png|thumbnail!
«name».jpg|thumb|«n3»px
"""
CITATIONS = """
[«n2»] «Surname», «I»., & «Surname», «I». («year»). «Words». «Title», «n2»(«n1»), «n3»-«n3».
«Surname», «I». «I»., «Surname», «I». («year»). «Words». «Title», «n2», «n2»-«n3». doi:10.«n4»/«name»
«n1». «Surname» «I»«I», «Surname» «I», et al. «Words». «Title». «year»;«n2»(«n1»):«n3»-«n2».
«I». «Surname» and «I». «Surname», "«Words»," «Title», vol. «n2», no. «n1», pp. «n3»-«n3», «year».
«Surname» v. «Surname», «n3» F.«n1»d «n3», «n3» («n1»th Cir. «year»).
See id. at «n3»; «n2» U.S.C. § «n4».
Ibid., pp. «n2»-«n2».
"""
# Short lines that are easily taken for the others.
PROSE = """
«Word»: «words»
«Word»: «Title»
«Word» «word»: «Words».
«Word»: «n2» x «n2» cm
«Word»: «Title» «n4» «I»«I»
«Word»-«Word»: «words» «words».
Content-Type: «words» «words».
X-«Word»-«Word»: «words» «words».
Error: «Words»
NOTE: «Words» «words».
«Person»: «Words»?
Speaker «n1»: «Words».
«Person» («clock»): «Words».
«date», «clock» - «Word»: «words»
[«date», «time»] «Person»: «Words»
[«clock»] «Word»: «words»
[«time»] «Words» «words».
«clock» <«name»> «words»
«date»: «Words» «words».
On «n2» «Month» «year», «Person» «words».
From «words» to «words»
To «words» «words»
Sent «words» «words»
«n3» g «words»
«n1»/«n1» tsp «words»
- «n1» oz «words»
| «Title» | «words» | «n2» |
|| «Word» || «Word» ||
«Words»\t«words»\t«Title»
«Word» «word»         «Title»    «Word» «word»
«Word» «word»     «n2».«n2»     «Title»
h«n1». «Words»
== «Words» ==
====== «Words» ======
## «Words»
= «Words»
«Words» #«word» #«word»
«Title» «n1» «n4»«I»«n1»«I»
«Title» «I»«I»-«n4» («year»)
.. note:: «Words» «words» «words».
«TITLE»
«TITLE» «TITLE»
«Title»
«word»-
«word».
"""
_CHOICES = {
    "LEVEL": "INFO WARN WARNING ERROR DEBUG TRACE FATAL",
    "Mon": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Month": "January February March April May June July August September October November December",
    "month": "mars juin März Juli enero mayo maio maart gennaio",
    "Day": "Mon Tue Wed Thu Fri Monday Tuesday Wednesday Thursday Friday Saturday Sunday Montag lundi",
    "From": "From To Cc CC Bcc Reply-To Von An De De_ À À_ Para Van Aan Da A Från Till От Кому",
    "Sent": "Sent Date Gesendet Datum Envoyé_ Date_ Enviado Fecha Verzonden Inviato Skickat Отправлено",
    "Forwarded": "Original_Message Forwarded_message Ursprüngliche_Nachricht Message_d'origine Mensaje_original",
    "On": "Le El Em Op Il Den",
    "wrote": "wrote a_écrit_ schrieb escribió escreveu schreef ha_scritto skrev",
    "Sent from": "Sent_from_my Sent_from Get_Outlook_for Envoyé_de_mon Enviado_desde_mi Von_meinem",
    "device": "iPhone iPad Android iOS Galaxy phone Samsung_device Outlook iPhone_gesendet",
    "encoding": "7bit 8bit base64 quoted-printable",
    "code": "en fr de es en-US",
    "NOTOC": "NOTOC TOC DISCUSSION NOCACHE",
}
_SLOT = re.compile("«(.*?)»")


class Filler:
    def __init__(self, sentences: Sequence[list[str]], surnames: Sequence[str]) -> None:
        self._random = random = Random(0)
        self._sentences = sentences
        self._makers: dict[str, Callable[[], str]] = {
            "words": lambda: " ".join(self._some_words(random.randint(2, 6))),
            "Words": lambda: self.fill("«words»").capitalize(),
            "word": lambda: self._some_words(1)[0],
            "name": lambda: self._some_words(1)[0],
            "Word": lambda: self.fill("«word»").capitalize(),
            "Title": lambda: " ".join(self._some_words(random.randint(1, 3))).title(),
            "TITLE": lambda: self.fill("«Title»").upper(),
            "Class": lambda: self.fill("«Title»").replace(" ", ""),
            "Surname": lambda: random.choice(surnames),
            "Person": lambda: self.fill("«Surname» «Surname»"),
            "I": lambda: random.choice(string.ascii_uppercase),
            "year": lambda: str(random.randint(1980, 2030)),
            "date": lambda: self.fill(random.choice(["«year»-«n2»-«n2»", "«n2»/«n2»/«year»", "«n2».«n2».«year»"])),
            "clock": lambda: self.fill("«n2»:«n2»"),
            "time": lambda: self.fill("«n2»:«n2»:«n2»"),
            "ip": lambda: self.fill("«n3».«n2».«n1».«n3»"),
            "hex": lambda: f"{random.getrandbits(40):x}",
            "base64": lambda: "".join(random.choices(string.ascii_letters + string.digits + "+/", k=76)),
        }

    def lines(self, templates: str, copies: int) -> list[str]:
        return [self.fill(template) for template in templates.strip().split("\n") * copies]

    def fill(self, template: str) -> str:
        return _SLOT.sub(lambda slot: self._value(slot[1]), template)

    def _value(self, slot: str) -> str:
        if slot in _CHOICES:
            return self._random.choice(_CHOICES[slot].split()).replace("_", " ")
        if slot[1:].isdigit():
            return "".join(self._random.choices(string.digits, k=int(slot[1:])))
        return self._makers[slot]()

    def _some_words(self, count: int) -> list[str]:
        words = self._random.choice(self._sentences)
        start = self._random.randrange(len(words) - count + 1)
        return words[start : start + count]
